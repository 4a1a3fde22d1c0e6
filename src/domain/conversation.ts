/** One thing that was said in a model call, in no provider's own shape. */
export interface Message {
  /** `system`, `user`, `assistant` or `tool`, or else as the request has it. */
  role: string;
  /** `other` is an image, a file, or anything else that is not words. Its text describes it. */
  type: 'text' | 'thinking' | 'tool-call' | 'tool-result' | 'other';
  /** For a tool call, its arguments. */
  text: string;
  /** The tool's name, or what else tells this message from its neighbours. */
  name?: string;
  /** Ties a tool's result to its call. */
  id?: string;
}

export interface Conversation {
  /** The rest of the request, such as `model` and `temperature`. */
  settings: Record<string, unknown>;
  /** The tools that the model was offered, as the request defines them. */
  tools: unknown[];
  messages: Message[];
  reply: Message[];
  /** Why the reply ended, in the provider's word, where it did not simply finish. */
  stoppedBy: string | null;
}
