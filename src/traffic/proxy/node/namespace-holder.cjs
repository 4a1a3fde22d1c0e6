// Runs inside a new network namespace and keeps it alive. It hands samefacts a socket that listens there.
const server = require('node:net').createServer();
server.listen(0, '127.0.0.1', () => process.send('listening', server, () => server.close()));
process.on('disconnect', () => process.exit());
