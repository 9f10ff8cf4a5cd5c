// bd wants a Dolt server, which neither Debian nor conda-forge has. MariaDB speaks the same SQL, but for Dolt's own procedures.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';

const exec = promisify(execFile);

const DOLT_TABLES = [
  'dolt_ignore (pattern VARCHAR(255) PRIMARY KEY, ignored BOOL)',
  'dolt_status (table_name TEXT, staged BOOL, status TEXT)',
  'dolt_remotes (name TEXT, url TEXT)',
];

/** The length stays, since each packet states its own. */
function withoutDoltCalls(packet) {
  const text = packet.toString('latin1').replace(/CALL DOLT_\w+\(/g, (call) => 'DO CONCAT('.padStart(call.length));
  return Buffer.from(text, 'latin1');
}

function proxyTo(socket) {
  return net.createServer({ noDelay: true }, (client) => {
    const server = net.connect(socket);
    client.on('data', (packet) => server.write(withoutDoltCalls(packet)));
    client.on('close', () => server.destroy()).on('error', () => server.destroy());
    server.on('error', () => client.destroy()).pipe(client);
  });
}

/** Gives `work` the loopback port of a new, empty database, whose files are in `folder`. */
export async function withDatabase(folder, name, work) {
  const socket = path.join(folder, 'sql.sock');
  const settings = ['--no-defaults', `--datadir=${path.join(folder, 'data')}`, '--innodb-flush-log-at-trx-commit=0'];
  await exec('mariadb-install-db', [...settings, '--auth-root-authentication-method=normal', '--skip-test-db']);
  const own = [`--socket=${socket}`, '--skip-networking', `--user=${os.userInfo().username}`];
  const server = spawn('mariadbd', [...settings, ...own], { stdio: 'ignore' });
  const ended = once(server, 'exit');
  const proxy = proxyTo(socket);
  const sql = (text) => exec('mariadb', ['--no-defaults', `--socket=${socket}`, '--user=root', `--execute=${text}`]);
  try {
    while (!(await sql('DO 1').catch(() => false))) {
      if (server.exitCode !== null || server.signalCode) throw new Error('mariadbd ended before it took a connection.');
      await setTimeout(100);
    }
    await sql([`CREATE DATABASE ${name}`, ...DOLT_TABLES.map((table) => `CREATE TABLE ${name}.${table}`)].join(';'));
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    return await work(proxy.address().port);
  } finally {
    proxy.close();
    server.kill();
    await ended;
  }
}
