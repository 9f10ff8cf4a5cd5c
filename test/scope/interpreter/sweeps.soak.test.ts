import './differential.test.js';
import './fuzz.test.js';
import './hostile.test.js';
