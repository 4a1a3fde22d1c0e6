import * as z from 'zod';

const interval = z.tuple([z.number(), z.number()]).nullable();

/** How alike one configuration's members are. A correlation is null where it is undefined. */
const membersSchema = z.object({
  config: z.string(),
  members: z.number(),
  /** Questions on which at least two members gave a probability. */
  questions: z.number(),
  /** The mean Pearson correlation of two members' probabilities: the rho that `neyman` assumes. */
  correlation: z.number().nullable(),
  interval,
  /** The same for their errors, on resolved questions. */
  errorCorrelation: z.number().nullable(),
  /** n / (1 + (n - 1) rho): how many independent members they are worth. */
  effectiveMembers: z.number().nullable(),
  /** The correlation that the configuration's aggregation was given, if it takes one. */
  assumed: z.number().nullable(),
});

/** The score of the answer as it stood after one step, before calibration. */
const stepSchema = z.object({
  config: z.string(),
  /** `members` (their mean score), `aggregate`, or a stage's name. */
  step: z.string(),
  questions: z.number(),
  /** The first metric of the study's kind, and the mean of each. */
  metric: z.string().default('brier'),
  scores: z.record(z.string(), z.number()).default({}),
  brier: z.number().nullable(),
  logScore: z.number().nullable(),
  /** `metric` after this step minus before it; null for the first step. */
  change: z.number().nullable(),
  interval,
});

const debateSchema = z.object({
  config: z.string(),
  stage: z.string(),
  debates: z.number(),
  /** Debates in which one model argued every side. */
  sameModel: z.number(),
  /** Turns in which a debater, having spoken before, answered another. */
  replies: z.number(),
  /** Replies that moved toward the other side. */
  gaveWay: z.number(),
  gaveWayWithoutEvidence: z.number(),
  /** `gaveWayWithoutEvidence` over `replies`. */
  rate: z.number().nullable(),
});

/** How much of their wording rationales share with the documents that they were served. */
const supportSchema = z.object({
  config: z.string(),
  /** `members`, or a stage's name. */
  step: z.string(),
  /** Those judged, of all that were written: in a large study, the rationales of a sample of the questions. */
  rationales: z.number(),
  of: z.number(),
  /** Rationales written with no document served; they have no overlap, and are left out of the means. */
  withoutDocuments: z.number(),
  /** Means of the best match with any one document, from 0 to 1. */
  tfidf: z.number().nullable(),
  jaccard: z.number().nullable(),
  citedUrls: z.number(),
  unservedUrls: z.number(),
  /** The first few URLs that were cited and never served. */
  unserved: z.array(z.object({ question: z.string(), url: z.string() })),
  /** The few least supported rationales. */
  weakest: z.array(
    z.object({ question: z.string(), repeat: z.number(), member: z.number(), tfidf: z.number(), jaccard: z.number() }),
  ),
});

/** Each list holds only the configurations that returned what it needs, so all may be empty. */
export const diagnosticsSchema = z.object({
  members: z.array(membersSchema),
  steps: z.array(stepSchema),
  debates: z.array(debateSchema),
  support: z.array(supportSchema),
  warnings: z.array(z.string()),
});

export type Diagnostics = z.infer<typeof diagnosticsSchema>;
export type MemberAgreement = z.infer<typeof membersSchema>;
export type StepScore = z.infer<typeof stepSchema>;
export type DebateConduct = z.infer<typeof debateSchema>;
export type RationaleSupport = z.infer<typeof supportSchema>;
