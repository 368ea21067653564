import { connect } from 'node:net';
import { text } from 'node:stream/consumers';

// Git and ssh run this with a question, and read the answer from its output.
const socket = connect(process.env.BERTH_ASKPASS_SOCKET ?? '');
socket.write(`${process.env.BERTH_ASKPASS_KEY} ${Buffer.from(process.argv[2] ?? '').toString('base64')}\n`);
const answer = await text(socket).catch(() => '');
process.stdout.write(answer, () => process.exit(answer === '' ? 1 : 0));
