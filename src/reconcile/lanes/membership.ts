export { selectLane } from '../../model/lane-selection.js';
