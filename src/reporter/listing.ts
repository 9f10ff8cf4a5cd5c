export type { ListingOptions } from '../host/playwright.js';
export type { Listing } from '../model/listing.js';
export { listLeaves, loadRules } from '../workspace/listing.js';
