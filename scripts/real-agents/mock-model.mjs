import { once } from 'node:events';
import { createServer } from 'node:http';
import { posix } from 'node:path';
import { json } from 'node:stream/consumers';

const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;
const textOf = (content) => (typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('\n'));
const promptOf = (messages) =>
  messages
    .filter(({ role }) => role === 'user')
    .map(({ content }) => textOf(content))
    .join('\n');

/** OpenAI's Responses API, as Codex uses it. */
function responses({ input }, { filesFor, commands, outputs }) {
  const write = ([file, text]) => `mkdir -p ${quote(posix.dirname(file))} && printf %s ${quote(text)} > ${quote(file)}`;
  const results = input.filter(({ type }) => type === 'function_call_output');
  const writes = Object.entries(filesFor(promptOf(input))).map(write);
  const cmd = [writes.join(' && '), ...commands][results.length];
  if (!cmd) outputs.push(...results.map(({ output }) => textOf(output)));
  const item = cmd
    ? {
        type: 'function_call',
        call_id: `call_${results.length}`,
        name: 'exec_command',
        arguments: JSON.stringify({ cmd, yield_time_ms: 30_000 }),
      }
    : { type: 'message', role: 'assistant', id: 'done', content: [{ type: 'output_text', text: 'Done.' }] };
  return [
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: 'response' } },
  ];
}

/** Anthropic's Messages API, as Claude Code uses it. */
function messages({ messages, model }, { filesFor, commands, outputs }) {
  const turn = messages.filter(({ role }) => role === 'assistant').length;
  const writes = Object.entries(filesFor(promptOf(messages))).map(([file_path, content]) => [
    'Write',
    { file_path, content },
  ]);
  const calls = [writes, ...commands.map((command) => [['Bash', { command }]])][turn];
  const done = !calls;
  const results = messages.flatMap(({ content }) => content).filter(({ type }) => type === 'tool_result');
  if (done) outputs.push(...results.map(({ content }) => textOf(content)));
  const blocks = done
    ? [
        [
          { type: 'text', text: '' },
          { type: 'text_delta', text: 'Done.' },
        ],
      ]
    : calls.map(([name, input], index) => [
        { type: 'tool_use', id: `call_${turn}_${index}`, name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      ]);
  const usage = { input_tokens: 1, output_tokens: 1 };
  return [
    {
      type: 'message_start',
      message: { id: `message_${messages.length}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    ...blocks.flatMap(([block, delta], index) => [
      { type: 'content_block_start', index, content_block: block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: done ? 'end_turn' : 'tool_use' }, usage },
    { type: 'message_stop' },
  ];
}

const APIS = { '/v1/responses': responses, '/v1/messages': messages };

/** A model that has the agent write the files that `filesFor(prompt)` gives, run `commands`, and finish. */
export async function startMockModel(key, filesFor, commands) {
  const model = { requests: 0, filesFor, commands, outputs: [] };
  const server = createServer(async (request, response) => {
    const answer = APIS[request.url.split('?')[0]];
    if (!answer) return response.writeHead(404).end();
    if (request.headers.authorization !== `Bearer ${key}` && request.headers['x-api-key'] !== key)
      return response.writeHead(401).end();
    model.requests++;
    const events = answer(await json(request), model);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}` });
}
