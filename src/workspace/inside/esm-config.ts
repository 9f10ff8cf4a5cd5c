// The config that wraps a user's config which is an ES module.
import { pathToFileURL } from 'node:url';
import { wrapConfig } from './wrap-config.js';

export default wrapConfig((file) => import(pathToFileURL(file).href));
