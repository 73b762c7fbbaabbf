import type { Words } from './words.js';

export const REPORTS: Words = {
  bad_price_currency: [null, 'deben ser las tres letras de una moneda, como USD'],
  bad_report_time: ['must be a day', 'debe ser un día'],
  repeated_price: [null, 'cada modelo de un proveedor debe aparecer una sola vez'],
};
