// Model-written and model-labelled messages, by the author of the code that answers them.

export const SHOP_DOCUMENT = `# Quiénes somos

Somos una tienda familiar de ropa deportiva. Estamos en Av. Rivadavia 4820, Caballito. Atendemos de lunes a sábado de 10 a 20 h.

# Envíos

Enviamos a todo el país por correo. El envío cuesta $4.500 y es gratis desde $90.000. Los pedidos llegan en 3 a 5 días hábiles.

# Pagos y cambios

Aceptamos efectivo, débito y transferencia. Con crédito hay 3 cuotas sin interés.

Tenés 30 días para cambios y devoluciones, con el ticket. El calzado tiene 6 meses de garantía.`;

export const PRODUCTS = [
  ['Zapatillas Nike Air', 'SKU15', 'Calzado', 120000, 4],
  ['Zapatillas Adidas Run', 'SKU16', 'Calzado', 95000, 7],
  ['Buzo Nike con capucha', 'SKU1', 'Abrigos', 60000, 9],
  ['Buzo Nike liso', 'SKU150', 'Abrigos', 52000, 0],
  ['Remera azul', 'REM-01', 'Ropa', 15000, 20],
  ['Remera negra', 'REM-02', 'Ropa', 16000, 20],
  ['Pantalón deportivo', 'PAN-7', 'Ropa', 38000, 5],
  ['Gorra', 'GOR-1', 'Accesorios', 9000, 12],
  ['Yoga mat', 'YM-3', 'Accesorios', 22000, 3],
  ['Water bottle', 'WB-1', 'Accesorios', 7000, 30],
].map(([name, sku, category, price, stock]) => ({ name, sku, category, price, stock }));

export const CLINIC_DOCUMENT = `Política de cancelación: avisa con 24 horas de antelación. Si llegas más de 15 minutos tarde, puedes perder la hora.

Nuestro horario es de lunes a viernes de 9 a 19. Los sábados cerramos.

La clínica está en Calle Durango 215, colonia Roma. Tenemos estacionamiento gratuito para pacientes. El edificio tiene rampa y ascensor.

Trabajamos con GNP y MetLife como aseguradoras. Se puede pagar con tarjeta o en efectivo. Atendemos niños desde los 3 años.

Teléfono: 55 5555 0142`;

export const TREATMENTS = [
  { name: 'Implante dental', price: 900, preparation: 'Traer una radiografía panorámica.' },
  { name: 'Ortodoncia', price: 1500, description: 'Brackets metálicos o invisibles.' },
  { name: 'Extracción de muela del juicio', price: 120 },
];

export const UNKNOWN = 'no_answer';
export const PERSON = 'person';

/** Messages of one customer, then what the last reply has, and what it must not have. */
type Case = [string | string[], RegExp | typeof UNKNOWN | typeof PERSON, RegExp?];

export const SHOP_CASES: Case[] = [
  ['buenas, tenes zapatiyas adidas?', /Adidas Run.*95/s, /Nike/],
  ['q precio tienen las gorras', /Gorra.*9/],
  ['ando buscando un pantalon pa entrenar', /Pantalón deportivo/],
  ['me pasas el precio del sku 16', /Adidas Run/, /Nike/],
  ['rem-02', /Remera negra/, /azul/],
  ['que remeras manejan?', /azul.*negra/s],
  ['teneis sudaderas nike?', /capucha/, /Zapatillas/],
  ['do u sell yoga matts', /Yoga mat.*22/],
  ['how much r the water bottles?', /Water bottle.*7/],
  ['les queda el buzo liso?', /sin existencias/, /capucha/],
  ['que tienen de calzado', /Adidas.*Nike|Nike.*Adidas/s, /Buzo/],
  ['venden bicicletas?', UNKNOWN],
  ['do you have gift cards', UNKNOWN],
  ['hacen envios a mendoza?', /todo el país/, /efectivo/],
  ['cuanto me sale el envio', /4\.500/, /efectivo/],
  ['en cuanto tiempo me llega?', /3 a 5 días/],
  ['se puede en cuotas??', /3 cuotas/, /ticket/],
  ['si no me queda lo puedo cambiar?', /30 días/, /efectivo/],
  ['hasta q hora estan hoy', /10 a 20/, /Rivadavia/],
  ['por donde queda el local', /Rivadavia/, /10 a 20/],
  ['whats ur return policy', /30 días/],
  ['las zapatillas tienen garantia?', /6 meses/],
  ['estan buscando empleados?', UNKNOWN],
  ['oye y mi paquete?? no ha llegado', /No encuentro pedidos/],
  ['me llego rota la gorra quiero devolverla', PERSON],
  ['ayuda mi papa se desmayo y no respira', /número de emergencias/],
  [
    ['mandame 2 remeras negras y una gorra', 'Yerbal 550 3B', 'Lucia Paz'],
    /2 × Remera negra.*1 × Gorra.*Yerbal 550/s,
  ],
  [
    ['zapatillas nike', 'me las llevo', '1', 'paso a buscarlas', 'soy Juan Sosa'],
    /1 × Zapatillas Nike Air.*Juan Sosa/s,
  ],
  [
    ['ill take 3 water bottles pls', '12 Oak Street, Leeds', 'Tom Hill', 'actually make it 2'],
    /2 × Water bottle/,
  ],
  [
    ['quisiera encargar dos remeras', 'la azul', 'calle 8 nro 1234', 'Ana Gil', 'sii dale'],
    /Registré tu pedido/,
  ],
  [['kiero 1 gorra y 1 yoga mat', 'Salta 90', 'Eva Gil', 'sacale la gorra'], /1 × Yoga mat/, /× Gorra/],
  [
    ['ponme tres gorras', 'C/ Mayor 3, Madrid', 'Iker Sanz', 'no espera, mejor a Gran Via 20'],
    /Gran Via 20/,
    /Mayor/,
  ],
  [['quiero 2 gorras', 'aceptan debito?'], /débito.*dirección/s],
  [['quiero 2 gorras', 'sabes que, dejalo, gracias'], /no registré nada/],
  ['quiero 2 gorras nada más', /2 × Gorra.*dirección/s],
  [['quiero comprar gorras', 'dos nada más'], /2 × Gorra/],
  [['quiero 2 gorras', '3 gorras nada mas'], /3 × Gorra/],
  [['quiero 1 yoga mat', 'una gorra, eso es todo'], /1 × Yoga mat.*1 × Gorra/s],
  [['quiero 1 yoga mat', 'a gorra and that’s it'], /1 × Yoga mat.*1 × Gorra/s],
  [['quiero 2 gorras', 'no, nada más'], /2 × Gorra.*dirección/s, /no te entendí/],
  [['quiero 2 gorras', 'no quiero nada más'], /2 × Gorra.*dirección/s, /no te entendí/],
  [['quiero 2 gorras', 'Salta 90', 'nada más'], /nombre de quién/, /no te entendí/],
  ['necesito 10 zapatillas nike air', /quedan 4/],
];

export const CLINIC_CASES: Case[] = [
  ['a q ora abren?', /9 a 19/, /cancelación/],
  ['atienden los sabados?', /sábados cerramos/, /cancelación/],
  ['what time do u close', /9 a 19/, /cancelación/],
  ['cual es su horario', /9 a 19/, /Durango/],
  ['donde estais?', /Durango/, /9 a 19/],
  ['me pasas la ubicacion porfa', /Durango/, /GNP/],
  ['como llego al consultorio', /Durango/],
  ['hay donde dejar el coche?', /estacionamiento/, /Durango/],
  ['is there parking', /estacionamiento/, /GNP/],
  ['aceptan metlife?', /MetLife/, /niños/],
  ['do you take insurance?', /GNP/, /niños/],
  ['puedo pagar con targeta', /tarjeta/, /GNP/],
  ['atienden chicos?', /niños/, /9 a 19/],
  ['tienen acceso para silla de ruedas?', /rampa/],
  ['tienen un telefono para llamar', /0142/],
  ['que pasa si cancelo el mismo dia?', /24 horas/, /9 a 19/],
  ['cuanto sale un inplante', /Implante.*900/],
  ['precio de los brackets', /Ortodoncia.*1.?500/s],
  ['cuanto cobran por sacar una muela de juicio', /Extracción.*120/],
  ['how much is an implant', /Implante.*900/],
  ['hacen ortodoncia?', /Ortodoncia/],
  ['cuanto cuesta una corona?', UNKNOWN],
  ['tienen wifi en la sala de espera?', UNKNOWN],
  ['do you speak french?', UNKNOWN],
  ['quien gano el partido ayer', UNKNOWN],
];
