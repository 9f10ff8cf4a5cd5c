import { seconds } from './measure.mjs';

/** Numbers of spec files. */
export const SIZES = (process.env.BENCH_SIZES ?? '1,100,1000,10000').split(',').map(Number);

const SLACK = 1.2;

/** A comparison that is met when the time grows no faster than the suite, from each size to the next. */
export function growth(label, taken, sizes = SIZES) {
  const isLinear = ({ wall }, index) =>
    index === 0 || wall / taken[index - 1].wall <= (sizes[index] / sizes[index - 1]) * SLACK;
  return {
    label: `${label}, on ${sizes.join(', ')} specs`,
    figures: `${taken.map(({ wall }) => seconds(wall)).join(', ')}; at last CPU ${seconds(taken.at(-1).cpu)}, ${taken.at(-1).memory.toFixed(0)} MB`,
    target: 'linear growth',
    met: taken.every(isLinear),
  };
}
