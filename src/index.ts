export type { Verdict } from './analysis/comparison.ts';
export type { DemoReport } from './analysis/demo-report.ts';
export type { DryRun } from './analysis/dry-run.ts';
export { type Acceptance, type AcceptOptions, accept } from './commands/accept.ts';
export { type AttributeOptions, planAttribution } from './commands/attribute.ts';
export type { CheckOptions } from './commands/check.ts';
export type { CompareOptions } from './commands/compare.ts';
export { type DemoOptions, demo } from './commands/demo/demo.ts';
export { describeRecording } from './commands/describe.ts';
export { type Exported, type ExportOptions, exportTraffic } from './commands/export.ts';
export { type GitSetup, gitSetup } from './commands/git-setup.ts';
export { type GradeOptions, grade } from './commands/grade/grade.ts';
export { type Imported, type ImportOptions, importTraffic } from './commands/import.ts';
export { type InitOptions, init, type NewScenario } from './commands/init/init.ts';
export { type LabelOptions, type LabelSheet, label } from './commands/label.ts';
export { type MergeOptions, type Merger, merge } from './commands/merge.ts';
export { type Evidence, type EvidenceOptions, openEvidence } from './commands/open-evidence.ts';
export { type PruneOptions, type Pruning, prune } from './commands/prune.ts';
export {
  type ExportedMembers,
  type ExportedWithoutText,
  exportMembers,
  exportWithoutText,
  type WithoutTextOptions,
} from './commands/publish.ts';
export type { RecordOptions } from './commands/record.ts';
export { renderPlots } from './commands/render-plots.ts';
export { planReplay, type ReplayOptions } from './commands/replay.ts';
export type { ResolveOptions } from './commands/resolve.ts';
export { listRuns, type RunList, type RunSummary } from './commands/runs.ts';
export type { ScoreTableOptions } from './commands/score.ts';
export { type ServeOptions, serve } from './commands/serve.ts';
export { show } from './commands/show.ts';
export { type Verification, type VerifyOptions, verify } from './commands/verify.ts';
export { type Viewer, type ViewOptions, view } from './commands/view/view.ts';
export { BudgetError, DamagedRecordingError, InputError, InterruptedError, SamefactsError } from './domain/errors.ts';
export type {
  Abstention,
  Answer,
  Ensemble,
  EnsemblePipeline,
  Pipeline,
  PipelineInput,
  PipelineResult,
  Stage,
  StageInput,
  VisibleConfig,
} from './domain/pipeline.ts';
export type { Progress } from './domain/progress.ts';
export type { Document, Search, SearchProvider } from './domain/provider.ts';
export type { QuestionOf, Range, ScenarioKind, VisibleQuestion } from './domain/question.ts';
export type { Scorer, ScorerFunction, ScorerInput, ScorerResult } from './domain/scorer.ts';
export type { EvidenceMode } from './domain/study.ts';
export { frozenSearch } from './engine/frozen-search.ts';
export type { Grade } from './guards/grading/grade-result.ts';
export type { Guards } from './guards/guards-schema.ts';
export { RefusedError } from './guards/wrap-tool.ts';
export { gridOf } from './kinds/numeric/range.ts';
export { readPublished } from './providers/dates.ts';
export { defineProvider, type ProviderDefinition } from './providers/define-provider.ts';
export type { FoundDocument, SearchTerms } from './providers/search-terms.ts';
export {
  type AttributionResult,
  attribute,
  type CheckReport,
  type Comparison,
  type ConfigSummary,
  type Contrast,
  check,
  compare,
  type GateResult,
  type Question,
  type RecordReport,
  type Report,
  type Resolution,
  record,
  renderReport,
  replay,
  resolve,
  score,
} from './public-types.ts';
export type { Description } from './queries/description.ts';
export type { Shown, ShowOptions } from './queries/shown.ts';
export type { OutputFormat, ReportFormat } from './report/formats.ts';
export { defineScenario } from './scenario/define-scenario.ts';
export type { Config, Scenario } from './scenario/schema.ts';
export { type RubricOptions, rubricJudge } from './scorers/rubric-judge.ts';
export type { Aggregation } from './scoring/aggregation.ts';
export type { Calibration } from './scoring/calibration/spec.ts';
export { guardResults, guardTool } from './traffic/guard-tool.ts';
export type { EvidenceServer } from './traffic/serve/evidence-server.ts';
export { MissError } from './traffic/serve/frozen-recording.ts';
export type { SearchOptions } from './traffic/serve/plain-search.ts';
