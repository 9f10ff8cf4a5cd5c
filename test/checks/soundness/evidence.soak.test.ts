import './evidence.e2e.test.js';
