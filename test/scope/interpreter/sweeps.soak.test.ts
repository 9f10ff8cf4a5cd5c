import './differential.test.js';
import './fuzz.test.js';
