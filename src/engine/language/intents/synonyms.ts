/**
 * Words of a shop or a front desk that mean much the same, one subject to a line, without accents. A `*` stands for
 * any ending. A few examples cannot hold every word for a thing, and with these one example teaches its synonyms.
 */
export const SYNONYMS = `
  precio* cuesta* costo* coste* costar* cobran cobras cobrais valen valor tarifa* arancel* presupuesto* cotiza* price* pricing cost costs fee fees rates quote
  horario* abren abre abris abrir abiert* cierra* cerrad* cerrar cerrais apertura atienden atendeis feriado* festivo* open opens opening close closes closed closing shut hours holiday*
  direccion* ubica* ubi quedan encuentran calle zona barrio colonia mapa maps sucursal* address located location whereabouts directions street map branch
  estaciona* aparca* parking parquea* cochera* garaje garage valet park parked
  auto coche carro moto camioneta vehiculo car vehicle drive driving
  pago pagos pagar* pagan abonar* abono tarjeta* debito credito efectivo transferencia* cuotas mensualidades financia* bizum mercadopago paypal contado pay paying payment* cash amex visa mastercard contactless instalment* installment*
  seguro seguros asegura* prepaga* mutua* cobertura cubre* poliza insur* coverage covered cover
  envio* envia* envian entrega* domicilio reparto* delivery deliver delivers deliveries ship ships shipping postage courier paqueteria mensajeria
  devol* devuel* reembols* reintegr* return returns returning refund* exchange swap
  pedido* paquete* encargo* orden order orders parcel package purchase
  seguimiento rastre* guia track tracking dispatched shipped despach*
  turno* cita citas reserv* agend* appointment* appt booking* book schedule
  cancel* anul*
  reprogram* reagend* posponer aplazar reschedul* postpone rebook
  persona humano* operador* asesor* agente recepcion* secretari* encargad* person human agent operator reception* representative staff manager
  hablar comunica* conversar speak talk
  queja* reclam* disconforme pesim* enojad* indignad* complain* unhappy terrible awful unacceptable disappoint* rude
  factur* recibo* comprobante* boleta* invoice* receipt* bill
  descuento* promo* oferta* rebaja* cupon* discount* deal deals coupon* voucher*
  stock existencia* disponib* agotad* availab*
  talle talles talla tallas medida* tamano* size sizes
  garantia* warranty guarantee*
  telefono* celular movil llamar* whatsapp phone telephone mobile
  correo email mail
  dolor* duele* molestia* pain painful hurt* ache* toothache
  urgen* emergen*
  nino* nina* hijo* hija* bebe* pediatr* infantil* child* kid kids daughter baby toddler
  perro* gato* mascota* dog dogs cat cats pet pets
  empleo* vacante* curriculum contratan* job jobs hiring vacanc* resume
  contrasena* clave password* passcode login
  roto rota danad* defect* fallad* averiad* broken damaged faulty
  tarda* demora* dura duracion plazo`;
