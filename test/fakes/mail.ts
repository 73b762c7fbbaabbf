import { SMTPServer } from 'smtp-server';

export interface ReceivedMail {
  to: string[];
  subject: string;
  text: string;
}

const unquoted = (text: string): string =>
  decodeURIComponent(
    text
      .replaceAll('=\r\n', '')
      .replaceAll('%', '%25')
      .replace(/=([0-9A-F]{2})/g, '%$1'),
  );
const decoded = (text: string, encoding = ''): string =>
  /^b/i.test(encoding)
    ? Buffer.from(text, 'base64').toString()
    : /^q/i.test(encoding)
      ? unquoted(text)
      : text;

function read(raw: string): Omit<ReceivedMail, 'to'> {
  const end = raw.indexOf('\r\n\r\n');
  const head = raw.slice(0, end).replace(/\r\n\s+/g, ' ');
  const header = (name: string) => new RegExp(`^${name}: (.*)$`, 'im').exec(head)?.[1];
  return {
    subject: (header('subject') ?? '').replace(/=\?UTF-8\?(\w)\?(.*?)\?= ?/gi, (_, encoding, word) =>
      decoded(word.replaceAll('_', ' '), encoding),
    ),
    text: decoded(raw.slice(end + 4), header('content-transfer-encoding')).replaceAll('\r\n', '\n'),
  };
}

/** A mail server on loopback that wants a login. Give `url` to a gateway as `SMTP_URL`. */
export async function startMailServer() {
  const mails: ReceivedMail[] = [];
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: ({ username, password }, _session, done) =>
      password === 'p@ss' ? done(null, { user: username }) : done(new Error('Wrong password')),
    async onData(stream, { envelope }, done) {
      const raw = Buffer.concat(await stream.toArray()).toString();
      mails.push({ to: envelope.rcptTo.map(({ address }) => address), ...read(raw) });
      done();
    },
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `smtp://desk%40example.com:p%40ss@127.0.0.1:${server.server.address().port}`,
    to: (address: string) => mails.filter(({ to }) => to.includes(address)),
    close: () => new Promise<void>((resolve) => server.close(resolve)),
  };
}
