import './scope-property.e2e.test.js';
