// What each sample shows, as a model read it from pictures of the pages. A table's first line names its columns of
// values, and is empty where the document names none. An item is the words that its row must have, parted by +.

export const SAMPLES = {
  clinica: {
    formats: ['pdf', 'docx'],
    tables: [
      `| Particular | Con mutua
      Higiene + Limpieza + aplicación de flúor en una sola sesión | 45 € | 20 €
      Higiene + Blanqueamiento + En clínica | 240 € |
      Higiene + Blanqueamiento + En casa | 180 € [1] | 150 €
      Higiene + Sellado | | 12 €
      Cirugía + Extracción | 60,50 € | 35 €
      Cirugía + Implante | 1.150 € | 990 €
      Cirugía + Injerto | Consultar | Consultar
      Cirugía + Frenectomía | 130 € | 95 €
      Ortodoncia + Estudio | 75 € | Gratis
      Ortodoncia + Retenedor | 90 € | 70 €
      Ortodoncia + Brackets | 2.400 € | 2.100 €
      Ortodoncia + Alineadores | 2.950 € |
      Ortodoncia + Revisión | 40 € | 25 €`,
    ],
    says: [
      'La primera visita cuesta 30 € y dura media hora.',
      'Incluye dos jeringas de gel.',
      'Calle del Olmo 12',
    ],
    never: /Coste interno|700|300|85|Pág/,
  },
  carta: {
    formats: ['pdf', 'docx'],
    tables: [
      `|
      Croquetas de jamón | 9,50 €
      Ensaladilla | 7 €
      Pulpo a la brasa | 18 €
      Gazpacho | 6,90 €
      Cordero asado | 24 €
      Bacalao al pilpil | 19,80 €
      Arroz de setas | 15 € [1]
      Callos | 12,50 €`,
    ],
    says: ['El menú del día cuesta 14,50 € e incluye pan', 'dejar una señal de 50 € que se descuenta'],
    never: /21|\.\./,
  },
  taller: {
    formats: ['pdf', 'docx'],
    tables: [
      `| Turismo | Furgoneta | Moto
      A-10 + Cambio de aceite | $ 1,250 | $ 1,690 | $ 640
      A-11 + distribución con bomba de agua y tensores | $ 6,900 | $ 8,450 |
      A-12 + Bujías | $ 480 | | $ 210
      F-20 + Pastillas | $ 990 | $ 1,320 | $ 450
      F-21 + Discos | | $ 2,780 |
      F-22 + con líquido nuevo de alta temperatura | $ 560 | $ 610 | $ 380
      N-30 + Alineación | $ 520 | $ 700 |
      N-31 + Balanceo | $ 95 | $ 130 | $ 115
      N-32 + Parche | | | $ 85
      E-40 + Batería | $ 2,300 | $ 3,150 | $ 890
      E-41 + Diagnóstico | $ 400 | $ 430 | $ 350
      E-42 + Alternador | $ 3,800 | |
      E-43 + Faros | | $ 260 | $ 140`,
    ],
    says: ['\nLos precios incluyen IVA y mano de obra.', 'Av. Reforma 840, Puebla'],
    never: /Pág/,
  },
  ferreteria: {
    formats: ['pdf', 'xlsx'],
    country: 'ES',
    tables: [
      `| Unidad | Caja | Dto.
      Tornillería + 00801 + 4 x 30 | 0,10 € | 8,46 € | 5%
      Tornillería + 00802 + 4 x 50 | 0,15 € | 12,00 € |
      Tornillería + 00804 + Taco de nailon para pared hueca con tope antigiro | | 6,20 € | 10%
      Máquinas + 00915 + Taladro | | |
      Máquinas + 00916 + Hormigonera | 1.249,50 € | | 15%
      Máquinas + 00917 + Lijadora | 49 € | |`,
      `| Un día | Una semana
      Máquina: Hormigonera | 28,00 € | 110,00 €
      Andamio | | 64,00 €`,
    ],
    says: ['Ferretería El Yunque'],
    never: /Coste|777|retirado|secreto|89|55/,
  },
  gym: {
    formats: ['pdf', 'docx'],
    tables: [
      `| Monthly / Adult | Monthly / Student | Yearly / Adult | Yearly / Student
      Off-peak | $29.99 | $19.99 | $299 | $199
      Full access with pool, sauna and all group classes | $54 | $39 | $540 | $390
      Swim only | $35 | | $350 |
      Weekend | | $15 | | $150`,
      `|
      Towel hire | $2
      Locker, per month | $8 [1]
      Personal training + plan to take home | $65
      Guest pass | $12`,
    ],
    says: ['A deposit of $20 is asked.'],
    never: /590/,
  },
  veterinaria: {
    formats: ['pdf', 'docx'],
    tables: [
      `| Gato | Perro hasta 10 kg | Perro de más de 10 kg
      Vacunas + Rabia | 22 € | 24 € | 26 €
      Vacunas + Polivalente | 38 € | 42 € | 42 €
      Vacunas + Leishmania | | 61 € | 67 €
      Cirugía + Castración de macho, con analítica previa | 95 € | 160 € | 215 €
      Cirugía + Esterilización | 145 € | 230 € | 310 €
      Peluquería + Baño | 18 € | 21 € | 33 €
      Peluquería + Corte | | 29,95 € | 44 €
      Otros + Microchip | 36 € | 36 € | 36 €
      Pasaporte | 15 € | 16 € | 17 €`,
    ],
    says: ['Urgencias: 900 000 112'],
    never: /340|Pág/,
  },
  salon: {
    formats: ['pdf', 'xlsx'],
    country: 'US',
    tables: [
      `| Price
      Hair + Dry cut | $28.00
      Hair + Blow dry | $35.00
      Hair + Highlights | $120.00
      Hair + Fringe trim | Free
      Nails + Manicure | $22.50
      Nails + Pedicure | $31.00
      Nails + Gel removal | $9.00`,
      `| Weekday | Saturday
      Bridal | $1,150.00 | $1,300.00
      Prom | $140.00 | $165.00`,
    ],
    says: [],
    never: /Hair.*Nails/,
  },
  bikes: {
    formats: ['pdf', 'html'],
    tables: [
      `| 2 hours | Day | Week
      City bike | $9.50 | $22 | $85
      Electric cargo bike with two child seats and a rain cover | | $58 | $260
      Tandem | $16 | $41 [1] |
      Helmet | Free | Free | Free`,
      `|
      Flat tire | $14
      Brake bleed | $33
      Full tune-up | $95`,
    ],
    says: ['Open Tuesday to Sunday, 9 am to 6 pm. 41 Canal Street.'],
    never: /Fat bike|70|110/,
  },
};

/**
 * Holds a text against a sample's tables. A value is right if its item's row has it under its column's name, and
 * wrong if that place, or one that should be empty, has another. Otherwise it is missing.
 */
export function score(text, tables) {
  const result = { right: 0, wrong: [], missing: [] };
  for (const table of tables) {
    const [[, ...labels], ...rows] = table
      .split('\n')
      .map((line) => line.split('|').map((cell) => cell.trim()));
    for (const [item, ...values] of rows) {
      const lines = text
        .split('\n')
        .filter((line) => item.split(' + ').every((words) => line.includes(words)));
      const cells = lines.flatMap((line) => line.split(' | ').map((cell) => /^(?:(.*): )?(.*)/.exec(cell)));
      for (const [column, label] of labels.entries()) {
        const under = cells.filter(([, name, value]) => (label ? name?.includes(label) : /[$€]/.test(value)));
        const found = under.map(([, , value]) => value);
        const place = `${item}, ${label}: ${found}`;
        if (found.some((value) => value !== values[column])) result.wrong.push(place);
        else if (found.length > 0) result.right++;
        else if (values[column]) result.missing.push(place);
      }
    }
  }
  return result;
}
