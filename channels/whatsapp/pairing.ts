/** Draws a QR code in text, black on white by escape codes, so that it scans on a dark terminal too. */
export async function qrForTerminal(qr: string): Promise<string> {
  return (await import('qrcode')).toString(qr, { type: 'terminal', small: true });
}

export async function qrAsDataUrl(qr: string): Promise<string> {
  const svg = await (await import('qrcode')).toString(qr, { type: 'svg' });
  return `data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}`;
}

/** Prints a pairing code to stdout. It is not logged: logs are kept and shipped, and whoever uses the code links their phone. */
export async function printPairing(agentId: string, offer: { qr: string } | { code: string }): Promise<void> {
  const how =
    'qr' in offer
      ? `scan this:\n${await qrForTerminal(offer.qr)}`
      : `choose to link with a phone number, and type ${offer.code}`;
  process.stdout.write(
    `\nTo connect agent ${agentId}, open WhatsApp on the phone, go to Linked devices, Link a device, and ${how}\n`,
  );
}
