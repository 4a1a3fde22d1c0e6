// Preloaded into a command's Node processes, whose fetch and node:http would otherwise ignore the proxy variables.
const http = require('node:http');
const https = require('node:https');
const { isIPv6 } = require('node:net');

/** Makes an agent open its connections through the proxy. */
function tunnelled(agent, proxy) {
  const connect = agent.createConnection.bind(agent);
  const headers = { 'proxy-authorization': `Basic ${btoa(`${proxy.username}:${proxy.password}`)}` };
  agent.createConnection = (options, done) => {
    const target = `${isIPv6(options.host) ? `[${options.host}]` : options.host}:${options.port}`;
    // A client that reads the variables itself, such as axios, is already on its way there.
    if (target === proxy.host || options.socketPath) return connect(options);
    http
      .request({ host: proxy.hostname, port: proxy.port, method: 'CONNECT', path: target, headers, agent: false })
      .on('connect', (_response, socket) =>
        done(null, agent instanceof https.Agent ? connect({ ...options, socket }) : socket),
      )
      .on('error', done)
      .end();
  };
}

if (process.env.HTTPS_PROXY) {
  const { ProxyAgent, setGlobalDispatcher } = require('undici');
  setGlobalDispatcher(new ProxyAgent(process.env.HTTPS_PROXY));
  for (const { globalAgent } of [http, https]) tunnelled(globalAgent, new URL(process.env.HTTPS_PROXY));
}
