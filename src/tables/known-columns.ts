import type { Column } from './table.ts';

/** Names for a question's id, in every kind of table. */
export const QUESTION_ID = ['question_id', 'qid', 'id', 'identifier', 'uid', 'uuid', 'key', 'slug'] as const;

export const CLUSTER: Column = { names: ['cluster', 'cluster_id', 'cluster_name', 'group', 'group_id'] };
