const TIMEOUT_MS = 15_000;

export interface Mail {
  to: string;
  subject: string;
  /** Plain text, so that nothing that a customer wrote can become markup. */
  text: string;
}

/** Sends a mail, and throws if the server does not take it. Call it from a job, which tries again. */
export type SendMail = (mail: Mail) => Promise<void>;

/** Sends through the server in `SMTP_URL`. Without a `from`, the sender is the URL's user if that is an address. */
export function smtpSender(url: string, from: string | undefined): SendMail {
  const { username, hostname } = new URL(url);
  const user = decodeURIComponent(username);
  const sender = from ?? { name: 'Turno', address: user.includes('@') ? user : `turno@${hostname}` };
  return async ({ to, subject, text }) => {
    const { createTransport } = await import('nodemailer');
    const address = new URL(url);
    // Given a URL, nodemailer reads its options from nowhere else.
    for (const option of ['connectionTimeout', 'greetingTimeout', 'socketTimeout'])
      if (!address.searchParams.has(option)) address.searchParams.set(option, String(TIMEOUT_MS));
    await createTransport(address.href).sendMail({
      from: sender,
      to: { name: '', address: to },
      subject,
      text,
    });
  };
}
