// The config that wraps a user's config which Playwright loads as CommonJS.
import { wrapConfig } from './wrap-config.js';

export default wrapConfig((file) => require(file));
