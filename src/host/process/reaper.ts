// The program that guard.ts starts once leafproof has been killed.
import { endTree } from './tree.js';

const [mark, leader] = process.argv.slice(2);
if (mark) void endTree(mark, Number(leader) || undefined);
