// MSW's http interceptor wraps these globals in proxies that copy every header list, so they are kept before it starts.
export const PlainHeaders: typeof Headers = Headers;
export const PlainRequest: typeof Request = Request;
export const PlainResponse: typeof Response = Response;
