import fs from 'node:fs';
import { readOrders } from './protocol.js';

/** The last global setup: servers and the user's own setups are up, and the specs load next. */
export default function beginLoading(): void {
  fs.writeFileSync(readOrders().loadLog, '');
}
