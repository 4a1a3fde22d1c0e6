export type { Endpoint } from './endpoints.ts';
export { createForecaster, type Forecaster, type ForecasterOptions } from './forecaster.ts';
export type { ForecasterParams } from './settings.ts';
export { tavilySearch } from './tavily.ts';
export type { SearchFunction, SearchRequest, SearchResult } from './tools.ts';
