/** The words of a list that is written with spaces between them. */
export const listOf = (list: string): string[] => list.trim().split(/\s+/);

/** Reads "meaning: spelling spelling; meaning: …" into a map from each spelling to its meaning. */
function spellings(table: string): [string, string][] {
  return table.split(';').flatMap((row) => {
    const [meaning = '', forms = ''] = row.split(':');
    return listOf(forms).map((form): [string, string] => [form, meaning.trim()]);
  });
}

/**
 * What the grammar sees in place of a word. Weekdays are `wd1` to `wd7`, months `mo1` to `mo12`, numbers their
 * digits and ordinals `3th`, in both languages. A word that may mean something else ("may", "once", "una",
 * "cuarto") is left for its neighbours to settle.
 */
export const MEANINGS = new Map(
  spellings(`
  wd1: lunes lun lnes monday mondays mon; wd2: martes mart mrts tuesday tuesdays tue tues teusday tusday;
  wd3: miercoles mie mier mierc miercol mierco mirc wednesday wednesdays wed weds wensday wendsday wednsday;
  wd4: jueves hueves jue juev jvs thursday thursdays thu thur thurs thrs; wd5: viernes vie vier viern vierne bierne friday fridays fri;
  wd6: sabado sabados sab sabadito saturday saturdays sat; wd7: domingo domingos dom sunday sundays sun;
  mo1: enero ene january jan; mo2: febrero feb february febuary; mo3: marzo mzo march; mo4: abril abr april apr;
  mo5: mayo; mo6: junio jun june; mo7: julio jul july; mo8: agosto august aug;
  mo9: septiembre setiembre sep sept september; mo10: octubre oct october; mo11: noviembre nov november;
  mo12: diciembre dic december dec;
  2: dos two; 3: tres three; 4: cuatro four; 5: cinco five; 6: seis six; 7: siete seven; 8: ocho eight;
  9: nueve nine; 10: diez ten; 11: eleven onse; 12: doce twelve; 13: trece thirteen; 14: catorce fourteen;
  15: quince fifteen; 16: dieciseis sixteen; 17: diecisiete seventeen; 18: dieciocho eighteen;
  19: diecinueve nineteen; 20: veinte twenty; 21: veintiuno veintiun veintiuna; 22: veintidos; 23: veintitres;
  24: veinticuatro; 25: veinticinco; 26: veintiseis; 27: veintisiete; 28: veintiocho; 29: veintinueve;
  30: treinta thirty; 40: cuarenta forty fourty; 50: cincuenta fifty; 60: sesenta sixty; 70: setenta seventy;
  80: ochenta eighty; 90: noventa ninety; 100: cien; 0: cero zero;
  1th: primero primer primera primerita first; 2th: segundo segunda second; 3th: tercero tercer tercera third;
  4th: cuarta fourth; 5th: quinto quinta fifth; 6th: sexto sexta sixth; 7th: septimo septima seventh;
  8th: octavo octava eighth; 9th: noveno novena ninth; 10th: decimo decima tenth; 11th: eleventh; 12th: twelfth;
  13th: thirteenth; 14th: fourteenth; 15th: fifteenth; 16th: sixteenth; 17th: seventeenth; 18th: eighteenth;
  19th: nineteenth; 20th: twentieth; 30th: thirtieth;

  manana: nanana maniana mnn mna mnna manan mana manna mnana mananita; tarde: tardes tard trde; tardecita: tardesita;
  noche: noches nochecita; temprano: tempranito tempra; mediodia: midday; hoy: oy oi hoi; semana: sem smn semanita; semanas: semanitas; dias: diitas;
  proximo: proxima prox proximos proximas; siguiente: sig sgte; ultimo: ultima ult; a partir: apartir; despues: dsps dsp desp dps dspues despue;
  hs: h hrs hr; min: mins minuto minutos minutitos minute minutes; finde: weekend wknd; wd6 or wd7: weekends findes;
  tomorrow: tomorrows tmrw tmr tmw tmrow tomoz tomorow tommorow tommorrow tomoro tmoro tmro 2moro 2morrow 2mrw;
  today: todays 2day tdy; tonight: tonite 2nite; morning: mornings mananas morn mornin; afternoon: afternoons arvo aft;
  evening: evenings eve; night: nights nite; week: wk; weeks: wks; next: nxt; before: b4; until: till til untill;
  through: thru; between: btwn; around: approx roughly; aprox: aproximadamente; oclock: oclk; noon: noonish;

  que: q k ke qe; porque: xq pq xk porq xque; por: x; para: pa pra p; para el: pal; de: d; tambien: tb tmb tmbn; quiero: kiero qiero kero qro;
  por favor: porfa porfavor porfis xfa xfavor xfis pf plis porfi; gracias: grax grs gcs grac graciass grx;
  a las: alas; las: als lsa; a la: ala; esta: ta sta; estoy: toy; bien: bn; bueno: weno bue bno; nada: nd; mas o menos: masomenos maso;
  no se: nose; doctor: dr dra doc doctora dres; ahi: alli alla; hola: ola holi holis holaa; buenas: wenas bnas;
  si: sip siip sii zi sipi sisi sisisi sy; no: nop nope na naa nah nel nones naw nono nonono nou;
  ok: okay oka okey oki okis okok okei oks kk okie okk okidoki; yes: yeah yep yup yea yeh yess yas ye yah yeap aye;
  please: pls plz plse pleez; thanks: thx thanx ty tnx thks thnx tysm cheers; your: ur; are: r;
  want to: wanna; going to: gonna; have to: gotta; let me: lemme; give me: gimme; cant: cannot; dont know: dunno idk;
  never mind: nvm nevermind; appointment: appt apt appts apptmt appmt; because: cuz bc coz cos; with: w; about: abt;
  what: wat wut; people: ppl; someone: somebody some1; anyone: anybody; something: smth sth; though: tho;
  available: avail; reschedule: resched; all right: alright alrighty; no problem: np; of course: ofc; number: num nro`),
);

/** The words that carry the meaning. A near miss of one of these is taken for a typo. */
export const KEYWORDS = listOf(`
  lunes martes miercoles jueves viernes sabado domingo monday tuesday wednesday thursday friday saturday sunday
  enero febrero marzo abril agosto septiembre octubre noviembre diciembre january february march april august
  september october november december cuatro cinco siete nueve catorce quince dieciseis diecisiete dieciocho
  diecinueve veinte veintiuno veintidos veintitres veinticuatro veinticinco veintiseis veintisiete veintiocho
  veintinueve treinta cuarenta eleven twelve thirty fifteen primero primera segundo segunda tercero second
  manana tarde noche mediodia temprano pasado semana proximo proxima siguiente viene despues antes partir cuarto
  media ultimo ultima cualquier cualquiera ninguno ninguna mejor posible tomorrow today tonight morning afternoon
  evening weekend quarter before after between earlier earliest later soonest anytime
  turno turnos reservar reserva agendar consulta horario horarios disponible disponibilidad lugar quiero queria
  quisiera necesito puedo cancelar cancela cancelo cancelame cancelalo cancelarlo anular cambiar cambiarlo
  reprogramar reagendar posponer adelantar confirmar confirmo confirmado espera hablar persona humano secretaria
  recepcionista recepcion alguien operador urgente urgencia emergencia gracias perfecto correcto buenas nombre
  llegando retraso appointment appointments booking schedule reschedule available availability opening openings
  cancel change confirm confirmed waitlist human person someone receptionist speak emergency urgent thanks please
  perfect correct sounds running`);

/** Everyday words. They are never taken for a typo, nor for somebody's name. */
export const COMMON = new Set(
  listOf(`
  a al algo alguna alguno algun ahora ahorita anda ando ano anos antes aqui aca asi anoche aun aunque ayer ayuda bien buen buena
  bueno buenos cada casa casi chau adios cita citas claro como con cosa creo cual cuales cuando cuanto cuanta cuesta
  da dale dame dan dar das de debe decir del deja dejalo desde dia dias dice digo dije donde duele dolor e el ella
  ellos en entonces entre era eres es esa ese eso esta estan estar estare estas este esto estoy favor fecha fin fue
  genial gusta gustaria ha hace hacen hacer hago hasta hay he hija hijo hola hora horas hoy hueco igual importa ir jaja jajaja
  jeje la las le les libre listo llamo llama llamar llego llegar lo los luego mal mama mas me menos mes mi mia mio mis
  misma mismo momento mucha muchas mucho muela muy nada nadie ni no nos nosotros nueva nuevo nunca o obra obvio ok otra otro
  paciente papa para pasa pasar pedir pero perdon poco poder podes podria podrias por porque precio prefiero pregunta
  puede pueden puedes pues que queda quedan quien quiere saber sabes sacar sale se sea seguro ser sera seria si sin sirve
  sobre social solo somos son sos soy su sus tal tambien tampoco tan te tener tenes teneis tengo tenia tiene tienen tienes tipo
  todavia toda todo todos trabajo tu tus un una unas uno unos usted ustedes va vale vamos van ver vez veo voy vos y ya yo
  direccion abren cierran atienden aceptan equivoque entiendo olvidalo volver salir menu atras cliente esposa esposo marido mujer
  about actually address again all also am an and another any anyone anything are as ask at back be because been
  better book booked both but by bye call check can cant come cost could date day days did didnt different do does doesnt doing
  dont else fine for forget free from get give go going good got great had has have having hello help her here hey hi him his
  hmm hold hour hours how huh i id if ill im in instead is isnt it its ive just know last late let lets like lol look looking make
  maybe me mean mind mine more most move much my myself name need needs never new next none not nothing now of off
  oh on once one only open or other our out over patient price rather really right said same say see she should slot so some
  something soon sorry start still stop sure take tell than thank that thats the their them then there these they thing think
  this those time times to too try uh um under understand up us very wait want wants was we week well were what whats when where
  which who whos why wife with wont work works would wrong yes yet you your daughter husband insurance tooth pain pardon cash card
  efectivo tarjeta particular prepaga siempre disculpa disculpe repetir repite ninguno ninguna`),
);

/** Real words that are one slip away from a keyword, and so must not be corrected to it. */
export const LOOKALIKES = new Set(
  listOf(`
  abrir abrio adelanta adelante adelantado adelanto agenda agendas agendad agendado agendada anula ante augusto cambia cambias cambiado
  cambiaron cambiando cancer cancelado cancelada cancelas cancelan cancelen canceles cancele cancelala cancelarla cancelamelo cambiarla cambialo cambiala
  canela cerro circo confiar confirma confirme confirmada confirmando confirman confirmas confirmen cancelaron conforme consultar consulto consultas
  correcta correctos cuadro disponibles dominio entero entro esperar habla hablas hablan humana humanos llegado llevando lunar manzana marca marcha mareo
  medias medica medico medida medio mejora menor mejoro ningun nombres necesita necesitas nieve operado operadora parado pasada pasados pasadas pasando
  pedo pesado posado perfecta personal personas perro primeros primeras pudo pueda quieto quiere quieres queres querian querida reservas reservad reserve reservo
  reservado reservada sabido secretario seguido seguida segundos semanal semanas siente siguientes tarda tardo torno ultimos urgencias emergencias valle vienen vine
  bee bookings booth chance changed changes charge consult dose dress emergencies frida humans lanes layer latex lines lungs major match mates median
  mourning persons pleased possible reception rescheduled scheduled secretary seconds sieve site sound speaks sundae tanks thinks thirsty trade trees turn turns`),
);
