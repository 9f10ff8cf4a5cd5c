import './fuzz.e2e.test.js';
