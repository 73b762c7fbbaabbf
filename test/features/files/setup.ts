import { randomBytes } from 'node:crypto';
import { crc32, deflateSync } from 'node:zlib';

export const MIB = 2 ** 20;
export const jpeg = (size = 50) => Buffer.concat([Buffer.from('ffd8ff', 'hex'), randomBytes(size)]);
export const pdf = (text = 'menu') => Buffer.from(`%PDF-1.4\n${text}`);

/** A gradient that a browser can decode. */
export function png(width, height) {
  const number = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([number(data.length), body, number(crc32(body))]);
  };
  const row = (y) => [
    0,
    ...Array.from({ length: width }, (_, x) => [(x * 255) / width, (y * 255) / height, 160]).flat(),
  ];
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([number(width), number(height), Buffer.from([8, 2, 0, 0, 0])])),
    chunk('IDAT', deflateSync(Buffer.from(Array.from({ length: height }, (_, y) => row(y)).flat()))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

/** A silent voice note that a browser can play, in the format that Telegram and WhatsApp record. */
export function oggOpus(seconds) {
  const page = (number, flags, samples, packets) => {
    const head = Buffer.alloc(27);
    head.write('OggS');
    head[5] = flags;
    head.writeUInt32LE(samples, 6);
    head.writeUInt32LE(number, 18);
    head[26] = packets.length;
    const bytes = Buffer.concat([head, Buffer.from(packets.map(({ length }) => length)), ...packets]);
    let sum = 0;
    for (const byte of bytes) {
      sum ^= byte << 24;
      for (let bit = 0; bit < 8; bit++) sum = (sum << 1) ^ (sum < 0 ? 0x04c11db7 : 0);
    }
    bytes.writeInt32LE(sum, 22);
    return bytes;
  };
  const second = Array(50).fill(Buffer.from('f8fffe', 'hex'));
  return Buffer.concat([
    page(0, 2, 0, [Buffer.concat([Buffer.from('OpusHead'), Buffer.from('0101000080bb0000000000', 'hex')])]),
    page(1, 0, 0, [Buffer.concat([Buffer.from('OpusTags'), Buffer.alloc(8)])]),
    ...Array.from({ length: seconds }, (_, n) =>
      page(n + 2, n === seconds - 1 ? 4 : 0, (n + 1) * 48_000, second),
    ),
  ]);
}

export function post(client, name, bytes, { type = 'application/octet-stream', ...query } = {}) {
  const path = `/api/tenants/${client.tenant}/files?${new URLSearchParams({ name, ...query })}`;
  return client.request('POST', path, bytes, { 'content-type': type });
}

export async function upload(client, name, bytes, options = {}) {
  const { status, body } = await post(client, name, bytes, options);
  if (status !== 201) throw new Error(`${status} ${JSON.stringify(body)}`);
  return body;
}

export const bytesAt = async (url) => Buffer.from(await (await fetch(url)).arrayBuffer());

export const CREATE = `mutation ($entity: ID!, $data: JSON!, $contact: ID) {
  createRecord(entity: $entity, data: $data, contact: $contact) { id data } }`;

export function defineWithPhoto(admin, name, access) {
  const fields = '[{ key: "name", type: TEXT }, { key: "photo", type: FILE }]';
  return admin.graphql(
    `mutation { defineEntity(input: { name: "${name}", access: ${access}, fields: ${fields} }) { id } }`,
  );
}

/** The photo is of two slices. */
export async function productWithPhoto(admin) {
  const photo = await upload(admin, 'kite.jpg', jpeg(MIB));
  await defineWithPhoto(admin, 'products', 'SHARED');
  const data = { name: 'Kite', photo: 'kite.jpg' };
  return { photo, record: (await admin.graphql(CREATE, { entity: 'products', data })).createRecord };
}
