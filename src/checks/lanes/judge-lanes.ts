export { judge as judgeLanes } from '../judge.js';
