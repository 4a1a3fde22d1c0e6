export type { Comparison, Contrast, Verdict } from './compare/comparison.ts';
export type { ConfigSummary } from './compare/config-summary.ts';
export type { GateResult } from './compare/gate-result.ts';
export { BudgetError, DamagedRecordingError, InputError, InterruptedError, SamefactsError } from './domain/errors.ts';
export type {
  Abstention,
  Answer,
  Pipeline,
  PipelineInput,
  PipelineResult,
  Stage,
  StageInput,
  VisibleConfig,
} from './domain/pipeline.ts';
export type { Document, Search, SearchProvider } from './domain/provider.ts';
export type { Question, VisibleQuestion } from './domain/question.ts';
export type { EvidenceMode, Progress } from './domain/run.ts';
export type { Guards } from './guards/guards-schema.ts';
export { RefusedError } from './guards/wrap-tool.ts';
export { readPublished } from './providers/dates.ts';
export { defineProvider, type ProviderDefinition } from './providers/define-provider.ts';
export type { FoundDocument, SearchTerms } from './providers/search-terms.ts';
export { type ReportFormat, renderReport } from './report/formats.ts';
export { type Acceptance, type AcceptOptions, accept } from './run/accept.ts';
export { type AttributeOptions, type AttributionResult, attribute, planAttribution } from './run/attribute.ts';
export { type CheckOptions, type CheckReport, check } from './run/check.ts';
export { type CompareOptions, compare } from './run/compare.ts';
export type { DryRun } from './run/dry-run.ts';
export { frozenSearch } from './run/frozen-search.ts';
export { listRuns, type RunList, type RunSummary } from './run/list-runs.ts';
export { type MergeOptions, type Merger, merge } from './run/merge.ts';
export { type Evidence, type EvidenceOptions, openEvidence } from './run/open-evidence.ts';
export { type PruneOptions, type Pruning, prune } from './run/prune.ts';
export { type RecordOptions, type RecordReport, record } from './run/record.ts';
export { planReplay, type ReplayOptions, replay } from './run/replay.ts';
export type { Report } from './run/report.ts';
export { type Resolution, type ResolveOptions, resolve } from './run/resolve.ts';
export { defineScenario } from './run/scenario/define-scenario.ts';
export type { Config, Scenario } from './run/scenario/schema.ts';
export { type ScoreTableOptions, score } from './run/score.ts';
export { type Exported, type ExportOptions, exportTraffic } from './run/transfer/export-traffic.ts';
export { type Imported, type ImportOptions, importTraffic } from './run/transfer/import-traffic.ts';
export { type Verification, type VerifyOptions, verify } from './run/verify.ts';
export type { Aggregation } from './scoring/aggregation.ts';
export type { Calibration } from './scoring/calibration/spec.ts';
export { guardResults, guardTool } from './traffic/guard-tool.ts';
export { MissError } from './traffic/serve/frozen-recording.ts';
export type { SearchOptions } from './traffic/serve/plain-search.ts';
