// Makes the price lists in this folder again. It needs LibreOffice and Chromium, so the files are committed.
// The businesses are made up. What a person reads in each is in values.ts.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { columns, file, h, p, sheet, table } from './office.mjs';

const rows = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.split('|').map((cell) => cell.trim()));
const euros = (value) => [value, 'euros'];
const dollars = (value) => [value, 'dollars'];
const dish = (name, about) => [
  p(name, { tab: 8.9, after: about ? 0 : 0.2 }),
  about ? p(about, { size: 8, after: 0.2 }) : '',
];

const WRITER = {
  clinica: () =>
    file(
      'text',
      [
        h('Clínica Dental Almendro'),
        p('La primera visita cuesta [25→30] € y dura media hora.{ Coste interno: 11 €.}', { after: 0.3 }),
        table(
          [4, 8, 3.5, 3.5],
          rows(`
      *Tratamiento* | *Detalle* | *Precio* | <
      ^ | ^ | *Particular* | *Con mutua*
      *Higiene* | < | < | <
      Limpieza | Con ultrasonidos, pulido y aplicación de flúor en una sola sesión | 45 € | 20 €
      Blanqueamiento | En clínica | ~300 €~ 240 € |
      ^ | En casa, con férulas | 180 €<Incluye dos jeringas de gel.> | 150 €
      Sellado | | | 12 €
      *Cirugía* | < | < | <
      Extracción | Simple | 60^50^ € | 35 €
      Implante | Titanio, sin corona | 1.150 € | 990 €{ 700 €}
      Injerto | Por zona | Consultar | <
      Frenectomía | Con láser | 130 € | 95 €
      *Ortodoncia* | < | < | <
      Estudio | Radiografías y moldes | 75 € | Gratis
      Retenedor | Fijo | [85→90] € | 70 €
      Brackets | Metálicos | 2.400 € | 2.100 €
      Alineadores | Hasta 14 férulas | 2.950 € |
      Revisión | Mensual | 40 € | 25 €`),
          { right: 2 },
        ),
      ],
      { footer: 'Calle del Olmo 12, Soria' },
    ),

  carta: () =>
    file('text', [
      h('Casa Remedios'),
      columns(
        p(
          'Cocinamos cada mañana con lo que traen los hortelanos de la vega, y por eso la carta cambia con las estaciones del año. El menú del día cuesta 14,50 € e incluye pan, bebida y postre de la casa.',
          { align: 'justify' },
        ),
        p(
          'Los grupos de más de ocho personas deben reservar con dos días de antelación y dejar una señal de 50 € que se descuenta de la cuenta al terminar la comida en el salón.',
          { align: 'justify' },
        ),
      ),
      columns(
        h('Entrantes', 2),
        dish('Croquetas de jamón\t9,50 €', 'Ocho unidades, con bechamel de leche de oveja'),
        dish('Ensaladilla\t7 €'),
        dish('Pulpo a la brasa\t~21 €~ 18 €', 'Con patata y pimentón'),
        dish('Gazpacho\t6^90^ €'),
        h('Principales', 2),
        dish('Cordero asado\t24 €', 'Un cuarto, al horno de leña'),
        dish('Bacalao al pilpil\t19,80 €'),
        dish('Arroz de setas\t15 €^1^', 'Mínimo dos personas'),
        dish('Callos\t12,50 €'),
      ),
    ]),

  taller: () =>
    file(
      'text',
      [
        h('Taller Hermanos Vidal'),
        table(
          [2.5, 7.5, 3, 3, 3],
          rows(`
      Ref. | Servicio | Turismo | Furgoneta | Moto
      A-10 | Cambio de aceite y filtro | $ 1,250 | $ 1,690 | $ 640
      A-11 | Cambio de correa de distribución con bomba de agua y tensores | $ 6,900 | $ 8,450 |
      A-12 | Bujías | $ 480 | | $ 210
      F-20 | Pastillas delanteras | $ 990 | $ 1,320 | $ 450
      F-21 | Discos | | $ 2,780 |
      F-22 | Purga del circuito de frenos con líquido nuevo de alta temperatura | $ 560 | $ 610 | $ 380
      N-30 | Alineación | $ 520 | $ 700 |
      N-31 | Balanceo | $ 95 | $ 130 | $ 115
      N-32 | Parche | | | $ 85
      E-40 | Batería | $ 2,300 | $ 3,150 | $ 890
      E-41 | Diagnóstico | $ 400 | $ 430 | $ 350
      E-42 | Alternador | $ 3,800 | |
      E-43 | Faros | | $ 260 | $ 140`),
          { border: 'none', right: 2, padding: 0.05 },
        ),
        p('Los precios incluyen IVA y mano de obra.'),
      ],
      { height: 8.5, footer: 'Av. Reforma 840, Puebla' },
    ),

  gym: () =>
    file('text', [
      h('Harbour Fitness'),
      h('Memberships', 2),
      table(
        [7, 3, 3, 3, 3],
        rows(`
      *Plan* | *Monthly* | < | *Yearly* | <
      ^ | *Adult* | *Student* | *Adult* | *Student*
      Off-peak | $29^99^ | $19^99^ | $299 | $199
      Full access with pool, sauna and all group classes | $54 | $39 | ~$590~ $540 | $390
      Swim only | $35 | | $350 |
      Weekend | | $15 | | $150`),
        { border: 'lines', upright: 'middle' },
      ),
      h('Extras', 2),
      table(
        [13, 6],
        rows(`
      Towel hire | $2
      Locker, per month | $8<A deposit of $20 is asked.>
      Personal training, one hour with a certified coach and a written plan to take home | $65
      Guest pass | $12`),
        { border: 'none', upright: 'bottom' },
      ),
    ]),

  veterinaria: () =>
    file(
      'text',
      [
        h('Veterinaria Los Tilos'),
        table(
          [4, 6, 3, 3, 3],
          rows(`
      Área | Prestación | Gato | Perro hasta 10 kg | Perro de más de 10 kg
      Vacunas | Rabia | 22 € | 24 € | 26 €
      ^ | Polivalente | 38 € | 42 € | <
      ^ | Leishmania | | 61 € | 67 €
      Cirugía | Castración de macho, con analítica previa y collar | 95 € | 160 € | 215 €
      ^ | Esterilización | 145 € | 230 € | ~340 €~ 310 €
      Peluquería | Baño | 18 € | 21 € | 33 €
      ^ | Corte | | 29^95^ € | 44 €
      Otros | Microchip | 36 € | < | <
      ^ | Pasaporte | 15 € | 16 € | 17 €`),
          { right: 2, repeat: 1, dark: 1, upright: 'middle' },
        ),
      ],
      { height: 9, footer: 'Urgencias: 900 000 112' },
    ),
};

const CALC = {
  ferreteria: () =>
    file('spreadsheet', [
      sheet(
        'Tienda',
        [2, 6, 2, 2.6, 2.6, 2],
        [
          ['*Ferretería El Yunque*', '<', '<', '<', '<', '<'],
          [''],
          ['*Código*', '*Artículo*', '*Coste*', '*Precio*', '<', '*Dto.*'],
          ['^', '^', '^', '*Unidad*', '*Caja*', '^'],
          ['*Tornillería*'],
          [[801, 'code'], 'Tornillo 4 x 30', euros(0.03), euros(0.1), euros(8.456), [0.05, 'percent']],
          [[802, 'code'], 'Tornillo 4 x 50', euros(0.04), euros(0.15), euros('=[.D7]*80'), ''],
          [[803, 'code'], 'Tornillo retirado', euros(0.02), euros(0.07), euros(5.55), ''],
          [
            [804, 'code'],
            'Taco de nailon para pared hueca con tope antigiro',
            euros(0.02),
            '',
            euros(6.2),
            [0.1, 'percent'],
          ],
          ['*Máquinas*'],
          [[915, 'code'], 'Taladro', euros(41), euros('~89~'), '', ''],
          [[916, 'code'], 'Hormigonera', euros(777), euros(1249.5), '', [0.15, 'percent']],
          [[917, 'code'], 'Lijadora', euros(19), '~55 €~ 49 €', '', ''],
        ],
        { hiddenRows: [7], hiddenColumns: [2] },
      ),
      sheet(
        'Alquiler',
        [6, 3, 3],
        [
          ['Máquina', 'Un día', 'Una semana'],
          ['Hormigonera', euros(28), euros(110)],
          ['Andamio', '', euros(64)],
        ],
        { border: 'grid' },
      ),
      sheet('Márgenes', [6, 3], [['Margen secreto', [0.47, 'percent']]], { hidden: true }),
    ]),

  salon: () =>
    file('spreadsheet', [
      sheet(
        'Prices',
        [5, 2.2, 1, 5, 2.2],
        [
          ['*Hair*', '', '', '*Nails*', ''],
          ['*Service*', '*Price*', '', '*Service*', '*Price*'],
          ['Dry cut', dollars(28), '', 'Manicure', dollars(22.5)],
          ['Blow dry', dollars(35), '', 'Pedicure', dollars(31)],
          ['Highlights', dollars(120), '', 'Gel removal', dollars(9)],
          ['Fringe trim', 'Free', '', '', ''],
          [''],
          ['*Packages*'],
          ['*Package*', '*Weekday*', '', '*Includes*', '*Saturday*'],
          ['Bridal', dollars(1150), '', 'Trial and styling', dollars(1300)],
          ['Prom', dollars(140), '', 'Updo and nails', dollars(165)],
        ],
      ),
    ]),
};

const here = fileURLToPath(new URL('.', import.meta.url));
const work = mkdtempSync(join(tmpdir(), 'turno-samples-'));
const run = (program, ...args) => execFileSync(program, args, { stdio: 'ignore' });
for (const [documents, ending, format] of [
  [WRITER, 'fodt', 'docx'],
  [CALC, 'fods', 'xlsx'],
]) {
  const paths = Object.entries(documents).map(([name, make]) => {
    writeFileSync(join(work, `${name}.${ending}`), make());
    return join(work, `${name}.${ending}`);
  });
  for (const to of ['pdf', format])
    run(
      'soffice',
      `-env:UserInstallation=file://${work}/profile`,
      '--headless',
      '--convert-to',
      to,
      '--outdir',
      here,
      ...paths,
    );
}
run(
  'chromium',
  '--headless',
  '--no-sandbox',
  '--disable-background-networking',
  `--user-data-dir=${work}/browser`,
  '--no-pdf-header-footer',
  `--print-to-pdf=${here}bikes.pdf`,
  `${here}bikes.html`,
);
rmSync(work, { recursive: true });
