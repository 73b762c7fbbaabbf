import { type Reading, WANTS, type Want } from './reading.js';
import { ending, has, oneOf, phrase, type Sentence } from './sentence.js';

/** The words for a booking. */
export const BOOKING = oneOf`turnos?|turnito|citas?|reservas?|reservacion|consulta|visita|sesion|appointments?|bookings?|reservations?|visit|session|slot`;

const STAFF = oneOf`
  personas?|humanos?|humana|alguien|secretari[oa]|recepcionista|recepcion|operadora?|asesora?|agente|encargad[oa]|duen[oa]|responsable|gerente|vendedora?|ejecutivo
  person|humans?|someone|anyone|receptionist|reception|front desk|operator|agent|staff|manager|representative|rep|secretary|owner|team`;
const COME = oneOf`ir|asistir|acudir|llegar|venir|concurrir|estar|presentarme`;
const LO = `(?:me|se|nos)?(?:l[oa]s?)?`;
/** "Friday's" and "my Friday", before the word for a booking. */
const OF_A_DAY = oneOf`(?:(?:my|the|this) )?(?:wd\d|tomorrows?|todays?)`;
const BODY = oneOf`cara|cachete|mejilla|boca|garganta|lengua|face|cheek|jaw|throat|tongue`;

const SIGNS: Record<Want, RegExp> = {
  emergency: phrase`
    urgente|urgentemente|urgentisimo|urgencias?|emergencias?|emergency|urgent|urgently|ambulancia|ambulance|911
    duele (?:\w+ ){0,3}(?:mucho|muchisimo|un monton|horrores|demasiado|horrible|bastante|un buen|un chingo|una banda|a rabiar)
    doliendo (?:mucho|muchisimo|horrible)|(?:mucho|muchisimo|fuerte|terrible|tremendo) dolor|(?:muero|muriendo|rabiando|llorando|doy mas|puedo mas) del? dolor|aguanto (?:mas )?(?:el|del|este) dolor
    dolor ~(?:fuerte|fuertisimo|insoportable|terrible|horrible|intenso|tremendo|agudo)|dolor (?:en el|de) pecho|duele el pecho
    sangra(?:ndo)? (?:mucho|sin parar|un monton)|(?:para|deja) de sangrar|(?:estoy|esta|sigue|sigo) sangrando|mucha sangre|hemorragia|sangrado ~(?:no para|abundante)
    no (?:puedo|puede) (?:respirar|tragar)|cuesta respirar|falta el aire|se desmayo|me desmaye|convulsion\w*|infarto|flemon|absceso
    (?:rompio|rompi|partio|parti|quebro|quebre|cayo|salio|tumbaron) (?:un|una|el|la) (?:diente|muela|paleta)|${BODY} ~(?:hinchad[oa]|inflamad[oa]|swollen)|(?:hinchad[oa]|hincho|swollen) ~${BODY}
    (?:severe|terrible|unbearable|excruciating|extreme|horrible|awful|intense|lot of|lots of|so much|really bad|very bad|serious|chest) (?:\w+ )?(?:pain|toothache)|in agony|killing me
    hurts? (?:so|really|very|a lot|like|badly|terribly)|really hurts|pain is ~(?:unbearable|terrible|bad|awful)|(?:stop|stopped|keeps|still|is|im|heavy) bleeding|bleeding (?:a lot|heavily|badly)
    cant (?:breathe|swallow)|passed out|fainted|abscess|knocked out|(?:broke|cracked|knocked) (?:a|my|his|her) (?:\w+ )?tooth
    (?:tooth|molar) (?:\w+ ){0,2}(?:broke|broken|cracked|snapped|fell out)|(?:broken|cracked) (?:\w+ )?(?:tooth|molar)|(?:diente|muela|paleta) (?:se (?:me |le )?(?:rompio|partio|quebro)|rot[oa]|partid[oa]|quebrad[oa])|ha (?:roto|partido) (?:un|una|el|la) (?:diente|muela)`,
  person: phrase`
    (?:hablar|charlar|chatear|comunic\w+|contact\w+|pas[ae]\w*|pon\w*|deriv\w+|transfier\w+|transferir\w*|conect\w+) ~(?:con|a|al) (?:(?:un|una|el|la|algun|alguna) )?${STAFF}
    (?:hablar|comunicarme) (?:directamente )?con (?:el |la )?(?:doctor|dentista|medic[oa])
    (?:talk|speak|chat|speaking|talking|connect|transfer|put|through) ~(?:to|with) (?:(?:a|an|the|your|some) )?(?:(?:real|live|actual) )?(?:${STAFF}|doctor|dentist)
    (?:atienda|atender\w*|llame|responda|conteste) (?:un |una )?(?:persona|humano|alguien)|alguien (?:que )?me (?:atienda|llame|(?:ayude|colabore)(?! a | con (?!es[t]?o))|puede (?:llamar|atender))|hay (?:alguien|alguna persona|un humano)(?=$| [?.,]| ahi)
    (?:quiero|necesito|want|need|get me|give me) (?:a |an |un |una )?(?:humano|human|operadora?|operator|asesora?|agente|agent|representative|persona|person)
    (?:persona|humano) (?:real|de verdad)|ser humano|(?:real|live|actual) (?:person|human|agent)|atencion (?:al cliente|humana|personalizada)|customer (?:service|support)
    ^(?:(?:un|una|a|con|la|el) )*(?!team|anyone)${STAFF}(?= (?:, )?(?:por favor|please)| [.?]$|$)|que me llamen|(?:pasame|comunicame|ponme) con (?:el |la )?doctor|llamenme|llamame|llamadme|me (?:pueden|podes|podeis|puede|podrian) llamar|(?:someone|somebody|you|please|desk|reception|receptionist) (?:just |please )?(?:call|ring|phone) me|call me back|no quiero (?:hablar con )?(?:un|una) (?:bot|robot|maquina)`,
  late: phrase`
    (?:lleg\w+|voy|vamos|ando|estoy|caigo) ~(?<!(?:la|de|esta|media|muy) )tarde(?! del?\b)|(?:voy|vengo|estoy|ando|vamos|estamos) ~(?:demorad|atrasad|retrasad)[oa]s?|me (?:voy a )?(?:demor|atras|retras)(?:o|e|ar|are)
    (?:con|de) (?:\w+ ){0,2}(?:retraso|demora|atraso)|se me (?:hizo|hace|ha hecho) tarde|(?:\d+ min|media hora) tarde|(?:llego|llegare|estoy ahi|estoy) en (?:unos |como )?\d+(?: min)?(?=$| [,.])|(?:demorar|retrasar|atrasar)me
    running ~(?:late|behind)|(?:be|im|am|were|arrive|arriving) ~(?<!too )(?:late|delayed)(?! (?:morning|afternoon|evening|in|next|this|on)\b)|(?:\d+|few) (?:min )?(?:late|behind)|stuck in traffic|be there in \d+`,
  move: phrase`
    (?:reprogram|reagend|recoordin|reschedul|rearrang|rebook|postpon|pospon|posterg|aplaz|reacomod)\w*
    (?:cambi|mov|muev|corr|recorr|pas|adelant|atras|retras|modific|traslad)(?:ar|er|a|e|as|es|amos|emos|an|en)?(?:me|nos)? (?:(?:el|la|mi|un|una|de|ese|esa|este|esta) )?(?:${BOOKING}|del? (?:las?|hoy|manana|wd\d))
    (?:cambi|mov|muev|corr|recorr|adelant|atras|retras|modific)(?:ar|er|a|e|as|es|amos|emos|an|en)(?:me|nos)? (?:(?:el|la|mi|de) )?(?:hora|horario|fecha|dia)
    (?:cambiar|mover|correr|recorrer|pasar|adelantar|atrasar|retrasar|modificar|cambia|move|mueve|corre|pasa|adelanta)(?:me|se)?l[oa](?! (?:a buscar|con)\b)|cambio del? (?:${BOOKING}|hora|horario|fecha|dia)
    (?:se puede|se podria|podemos|podriamos) (?:cambiar|mover|correr|adelantar|pasar(?= (?:al|para|a (?:otro|las?|manana))\b))|(?:lo|la) (?:(?:pued\w+|pod\w+|quiero|quisiera|necesito|tengo que) )?(?:cambi|mov|muev|corr|recorr|pas|adelant|atras|retras)(?:ar|er|as|es|an|en|amos|emos|o|ais|eis)
    (?:cambiar|mover|pasar|correr|adelantar)(?:me)? (?:\w+ \w+ )?(?:al wd\d|del wd\d|para (?:el|otro|manana|la))|^(?:(?:quiero|necesito|quisiera|puedo|mejor) )?(?:cambiar|mover|adelantar|modificar)(?=$| [,.?]| por favor)
    (?:move|moving|change|changing|switch|shift|push|swap|bump|bring|amend|modify) (?:(?:my|the|our|this|that|an?) )?(?:\S+ ){0,3}(?:${BOOKING}|time|date|day)(?<!mind \w+)
    (?:move|change|switch|shift|push|swap|bump|bring) (?:it|that|me|mine|to|(?<!bring )[a-z]+s(?= to )|(?:my |the )?(?:wd\d|tomorrow|today|\d\S*))|^(?:move|change)(?=$| [,.?]| please)|be (?:moved|changed|pushed)
    (?:otro (?:dia|horario)|otra (?:fecha|hora)|mas (?:tarde|temprano)|(?:different|another) (?:time|day)) (?:para |for )?(?:mi|my) ${BOOKING}`,
  cancel: phrase`
    (?:cancel|anul|suspend|desagend)(?:ar|ir|er|a|o|e|en|es|ad|as|an|amos|emos)?${LO}(?! (?:con|en|la|el|mi) (?:tarjeta|efectivo|debito|credito|cuotas?|transferencia|deuda|factura|saldo))|cancell?ing|cancelacion del? (?:mi )?${BOOKING}|(?:dar|da|dame|den|doy|dale)\w* de baja|call (?:it )?off
    (?:borr|elimin|quit|liber|baj)(?:ar|a|en|e)(?:me)? (?:el|la|mi) ${BOOKING}|(?:borr|elimin|liber|quit)(?:ar|a|e|en)(?:me)?l[oa]|take me off (?:the|your) (?:schedule|calendar|books)|(?:delete|remove|drop|scrap) (?:my|the) (?:\S+ )?${BOOKING}
    no (?:voy|vamos|va) a (?:poder (?:${COME}|(?=[,.]|$))|ir|asistir|acudir)|no (?:voy|vamos) a poder$|no (?:puedo|podre|podemos|podra|puede) (?:ir|asistir|acudir|concurrir)|no (?:ire|asistire|asisto|^(?:si )?voy a (?:ir|asistir)(?=$| [,.])|acudire)|(?:al final|ya) no voy|no (?:llego|voy a llegar) al? (?:la |mi )?${BOOKING}|(?<=, )no voy(?=$| [,.])|(?:imposible|no (?:me )?(?:va a ser|sera|es) posible) (?:ir|asistir|acudir)|^cancelacion$|^cancell?ation$
    no (?:voy a alcanzar|alcanzo) a (?:ir|llegar)|no creo (?:que (?:llegue|pueda ir|vaya)|poder ir|llegar)|(?:wont|not) (?:be needing|need) (?:it|(?:my|the|that|${OF_A_DAY}) ${BOOKING})
    ya no (?:quiero|necesito|ocupo|voy a (?:necesitar|ocupar)) (?:el|la|mi) ${BOOKING}|(?:cant|(?:wont|not going to) be able to|unable to|not going to|wont|no longer) (?:make (?:it|my|the)|come|attend|be there|be coming)|not coming|(?:no longer|dont) need (?:my|the|${OF_A_DAY}) ${BOOKING}|no longer need it`,
  waitlist: phrase`
    (?<=(?:sac|borr|quit|baj|elimin)\w+ de la )lista|(?<=(?:me off|me from) (?:the|your) )list|lista de espera|(?:ponme|poneme|anotame|apuntame) en la lista|en espera|wait(?:ing)? ?list|(?:cancellation|standby) list
    (?:si|cuando) ~(?:se (?:libera|libere|desocupa|desocupe|cae|abre|hace)|alguien (?:cancela|anula|falta)|cancela alguien|(?:hay|sale|surge|tienen) (?:alguna|una) (?:cancelacion|baja|anulacion)|(?:queda|surge|sale|aparece) (?:algo|algun|un))
    avis\w+ (?:si|cuando) (?:hay|haya|tenes|tienen|tengan)|if ~(?:opens|frees|comes) up|if (?:someone|anyone) (?:else )?cancels|if ~(?:a|any) cancell?ations?|if ~becomes (?:available|free)`,
  list: phrase`
    mis (?:proximo )?${BOOKING}|my (?:upcoming )?(?:appointments|bookings|reservations)|(?:cuando|que hora|que dia|que fecha|con quien|cual) (?:es|era|tengo|tenia|quedo|me toca) ~(?:${BOOKING}|hora)|(?:cuando|que dia|que hora) me toca|a que hora (?:tengo|tenia)(?! que)|sigue en pie|(?:when|what time|what day) (?:im|i am|am i) (?:booked|due|scheduled|coming|in)
    que ${BOOKING} tengo|tengo (?:algun|alguna|algo) (?:${BOOKING}|agendado|reservado)|(?:saber|ver|decir\w*|confirmar\w*|fijar\w*) si tengo|(?:ver|consultar|revisar|checar|chequear|record\w+|recuerd\w+) ~mi (?:proximo )?${BOOKING}|tengo ${BOOKING} (?:\w+ ){0,3}\?
    (?:when|whens|what time|what day|which day|what date) ~my (?:\w+ )?${BOOKING}|(?:do|did) i (?:still )?have ~(?:${BOOKING}|booked|scheduled)|(?:what|which) ${BOOKING} do i|am i (?:still )?(?:booked|scheduled|due)|(?:check|see|show|view|remind me of) (?:me )?my (?:next )?${BOOKING}|what ~i (?:got |have )?booked|(?:when|what time|what day) did i book|(?:cuando|que dia|que hora) (?:reserve|agende|saque)`,
  confirm: phrase`
    confirm(?:o|ar|ado|ada|amos|a|ed|ing)?${LO}|ahi (?:estare|estaremos|estoy|voy|nos vemos|estamos)|(?:estare|estaremos|nos vemos) ahi|asistire|(?<!no )ire|si (?:, )?voy(?=$| [,.])|cuent[ae]n? conmigo
    (?:ill|i will|we will|well|will) be there(?! in)|see you (?:then|there)|im coming|count me in`,
  book: phrase`
    (?:reserv|agend)(?:ar|a|o|e|as|an|en|ame|ad|amos)${LO}(?<!(?:mi|la) reserva)|(?<!(?:re|face) )book|schedule(?<!(?:your|the|my) schedule)|reserve|(?:anot|apunt)(?:a|ar)me(?! (?:en|a) (?:la )?lista)|(?:sacame|dame|ponme|sacar|pedir) (?:uno|otro|otra)(?! (?:dia|horario|hora|opcion))|(?:fit|squeeze|pencil|get) (?:me|us|him|her) in|put me down
    (?<!(?:mi|mis|el|del|al|la|las|los|my|the|our|that|ese|esa|este|esta|tengo|tenia|tengo un|tengo una|i have an?|por|per|sin|de|primer|1th) )(?:turnos?|turnito|citas?|appointments?|booking|reservation|reservacion)(?! reminders?)
    (?:sacar|pedir|solicitar|coger|hacer|tomar|programar|concertar|apartar|conseguir|make|set up) (?:el |la |the )?(?:${BOOKING}(?<!consulta)|hora)|(?:das?|dan|dais|dar\w*|dame|quiero|queria|quisiera|necesito|tienen|tenes|teneis|tiene|hay) (?:una )?hora
    (?:hay|habra|tenes|tienes|tienen|tiene|teneis|tendra\w*|tendri\w+|queda\w*) (?:(?:algun|alguna|un|una) )?(?:lugar|lugarcito|huecos?|huequito|espacios?|cupos?|sitio|chance|disponible|libre|algo (?:libre|disponible|para (?:el|hoy|manana|esta|la)|el|hoy|manana))|disponibilidad|horarios? (?:disponibles?|libres?)
    openings|an opening|availability|slots?(?<!(?:my|the|that) slot)|(?:anything|something|times?|spots?) (?:available|free|open)|any (?:spots?|space|room)|(?:have|got) anything (?:on|for|wd\d|tomorrow|today|this|next)
    me (?:anot|apunt)(?:as?|an)(?! en)|ver (?:al|a la|a un) (?:doctor|dentista|medic[oa]|odontolog[oa])|(?:horarios|dias|horas) (?:tienen|tenes|teneis|hay) (?:disponibles|libres)|what (?:times|days) (?:do you have|are)|set me up
    (?:necesito|busco|ocupo|need) (?:un |una |a )?(?:dentista|odontolog[oa]|dentist)|(?:taking|accepting) new patients|atenderme|(?:me (?:puede\w*|podri\w+) (?:atender|ver)|que me (?:vea|atienda|revise)n?)(?! (?:un|una|alguien))|(?:to|i) (?:see|visit) (?:a|the) (?:doctor|dentist)|to be seen|(?:to|i) come in`,
  back_out: phrase`
    (?:deja|olvida|dejemos|olvide|deje)(?:l[oa]|te)|^(?:no ,? ?)?deja(?=$| [,.]| nomas| asi| gracias)|mejor no(?=$| [,.]| gracias)|no importa(?=$| [,.]| gracias)|ya no(?: quiero| hace falta| gracias)?(?: nada)?(?=$| [,.])|no quiero nada|(?:mejor )?lo dej(?:o|amos)(?=$| [,.])|me arrepenti|ya fue|en otro momento
    (?:lo dejo|lo dejamos) (?:para|asi|por)|^(?:salir|volver|atras|basta|nada|cancelar|cancela|cancel|stop|exit|quit|back|go back|nothing)(?=$| [.,]$| (?:, )?(?:gracias|thanks))|volver al (?:menu|inicio)|empezar de (?:nuevo|0)
    never mind|forget (?:it|that|about it)|leave it|dont bother|not anymore|start (?:over|again)|maybe (?:later|another time)|changed my mind(?=$| [.,]$)`,
  thanks: phrase`gracias|agradezco|agradecid[oa]|muy amable|thanks|thank you|thankyou|appreciate it|appreciated`,
  greeting: phrase`hola|buenas|buen[oa]?s? (?:dias?|tarde|noche)|^buenos|que tal(?! (?:el|la|a|si|manana|hoy|para|wd\d)\b)|que onda|saludos|como (?:va|estas?|andas?|estan|andan|te va|le va)(?=$| [,.?])|todo bien \?|disculp[ae]n? (?:la|las) (?:molestias?|hora)|how are you|sorry to bother|(?:speak|in) english|(?:hablas?n?|en) espanol|hi|hello|hey|hiya|howdy|^good (?:morning|afternoon|evening)`,
};

const NEGATED = ending`
  (?:no|ni|tampoco) (?:(?:lo|la|me|te|le) )*(?:quiero|queria|necesito|busco|deseo|pedi|dije|estoy pidiendo|estoy buscando|hace falta|voy a|vayan a|vayas a|es|era|tengo|hay)(?: (?:que|para|por|un|una|el|la|ningun|ninguna|sacar|pedir|hacer|lo|me|nada|tan|muy))*
  no (?:me |se )?(?:lo|la|me)|sin|nada
  (?:dont|do not|didnt|not|never|isnt|no need)(?: (?:want|need|wish|trying|looking|going|asking|ready|to|for|an?|any|another|the|really|that|very|in|have|be))*|(?:its|is) no`;
/** "No canceles" forbids, where "no, cancelalo" orders. */
const FORBIDS = /^(?:cancel|anul|cambi|reserv|agend|reprogram)e[sn]?\b/;
/** What makes the rest of a clause a doubt or a matter of policy. */
const SUPPOSED =
  /(?:^| )(?:iba a|casi|was going to|almost|no se si|no estoy segur[oa]|capaz|quizas?|tal vez|a lo mejor|puede que|puede ser que|en caso de|que pasa si|cobran|cuesta|politica|multa|hasta cuando|anticipacion|antelacion|not sure|dont know|might|may|maybe|in case|if i|if we|policy|fee|charge|how late|far in advance)(?: [^ .?]+){0,6} $|(?:^| )si (?:yo |tengo que |necesito )?$/;
/** "Anything on Tuesday? If not, cancel it" asks for Tuesday. */
const LAST_RESORT =
  /[?.,] (?:if not|otherwise|(?:y )?si no(?: hay| se puede)?) (?:, )?(?:just |then |pues )?$/;
const ASKS_PRICE =
  /(?:^| )(?:cuanto (?:sale|cuesta|vale|cobran|dura|esta|es)|precio|valor|costo|how much|how long|cost|price)(?: (?!y )[^ .,?]+){0,4} $/;
const NOT_NEEDED = ending`(?:wont|not|dont|no longer) (?:be needing|need) ${OF_A_DAY}`;
const ABOUT_EMERGENCIES =
  /(?:^| )(?:atienden|hacen|tienen|atendeis|teneis|do you (?:do|take|handle|offer|see)) (?:\w+ )?$/;

/** What comes before the waiting list when they want to be off it. */
const LEAVES = ending`
  (?:(?:sac|saqu|borr|quit|baj|elimin|sal[ig])\w+|de baja) (?:\w+ )?de (?:la|esa)|no (?:quiero|necesito|me interesa) (?:\w+ ){0,3}la|no me (?:anot|apunt|pong)\w+ en la
  (?:off|remove \w+ from|out of|leave|(?:dont|no longer) (?:want|need)(?: to be on)?) (?:the|your|that)`;
/** "I'll rebook later" asks for nothing now. */
export const SOME_OTHER_TIME = phrase`
  (?:despues|luego|ya|mas adelante) (?:(?:te|les?|os|lo|la) )?(?:(?:saco|pido|agendo) otr[oa](?: ${BOOKING})?|reprogramo|reagendo|(?:llamo|escribo) para (?:reprogramar|reagendar))
  (?:ill|i will) (?:call (?:back )?(?:to|and) )?(?:rebook|reschedule|book again)(?: it)? (?:later(?: on)?|another time|some other time)`;

function verdictOn(want: Want, words: string, before: string): 'wanted' | 'declined' | null {
  if (want === 'waitlist' && /list/.test(words) && LEAVES.test(before)) return 'declined';
  if (want === 'thanks' || want === 'greeting' || want === 'waitlist' || want === 'back_out') return 'wanted';
  // "Mañana te confirmo" and "I'll confirm" put the answer off.
  if (
    want === 'confirm' &&
    /(?:ya|manana|luego|despues|tarde|ahorita|ahora|ahi) (?:te|le|les) $|(?:ill|will) $/.test(before) &&
    words.startsWith('confirm')
  )
    return null;
  // A supposed wish is none, unless its "si" is a yes: "si cancelalo". An emergency counts even when supposed.
  const doubts = /^(?:cancel|move|late|confirm)$/.test(want) && SUPPOSED.test(before);
  if (
    doubts &&
    !(/(?:^|^\w+ |[,.] )si $/.test(before) && /(?:[aá](?:me)?l[oa]|ar|confirm\w+|^ahi .*)$/.test(words))
  )
    return null;
  if (want === 'cancel' && LAST_RESORT.test(before)) return null;
  if (want === 'book' && (ASKS_PRICE.test(before) || NOT_NEEDED.test(before))) return null;
  if (want === 'emergency' && /^(?:urgencias|emergencias)$/.test(words) && ABOUT_EMERGENCIES.test(before))
    return null;
  if (/^(?:no|cant|wont|not) /.test(words) || /^(?:para|deja|aguanto|puedo mas|doy mas|stop)/.test(words))
    return 'wanted';
  // "No hay turno?" and "no tengo turno" ask for one.
  if (want === 'book' && /no (?:hay|tengo|me) (?:\w+ )?$|have (?:an? |any )?$/.test(before)) return 'wanted';
  if (/no me $/.test(before) && /^(?:pasas|comunicas|cambias)/.test(words)) return 'wanted';
  const plainNo =
    /(?:^| )no $/.test(before) &&
    (FORBIDS.test(words) || /^(?:lleg|voy|confirm[oa]\b|urgent|emergency|asistire|estare)/.test(words));
  return plainNo || NEGATED.test(before) ? 'declined' : 'wanted';
}

const DESIRE = phrase`
  (?<!no )(?:quiero|queria|quisiera|necesito|necesitaria|ocupo|gustaria|busco|vengo|toca|hacerme|hacer)(?! (?:saber|cambiar|consultar|preguntar|informacion|info|hablar|el precio|precios?|presupuesto))
  (?<!(?:dont|not) )(?:id like|would like|want|need|looking for|due for|can i (?:get|have|see))(?! (?:to (?:know|ask|talk|speak)|info|information|the price|a quote))`;

const ABOUT_ONE: Want[] = ['move', 'cancel', 'list', 'late'];
const OUTRIGHT = /cancel|anul|baja|^(?:borr|elimin|quit|delete|remove)/;
const CANCELS_OWN = phrase`(?:cancelar|cancel|anular) (?:mi|el|la|my)`;
const CONFIRMS_ONE = phrase`confirm\w* (?:\w+ )?${BOOKING}`;
const BOOKS_TOO = phrase`(?:y|and) (?:\S+ ){0,4}(?:sacar|sacame|dame|ponme|pedir|reserv\w+|agend\w+|book)|(?:otr[oa]|nuev[oa]|new)(?! (?:dia|hora|horario|fecha|momento|semana|day|time|date)\b)`;
const ANOTHER_TIME = phrase`otro (?:dia|horario|momento|turno)|otra (?:fecha|hora|cita)|(?:another|different|other) (?:day|time|date)|instead`;

/**
 * What the customer wants of the front desk, and what they say that they do not. `cannotCome` is a cancellation
 * that was not asked for in so many words.
 */
export function readWants(text: string): Pick<Reading, 'wants' | 'declines'> & { cannotCome: boolean } {
  const wanted = new Set<Want>();
  const declined = new Set<Want>();
  let cancelsOutright = false;
  for (const want of WANTS)
    for (const { 0: words, index } of text.matchAll(SIGNS[want])) {
      const verdict = verdictOn(want, words, text.slice(Math.max(index - 80, 0), index));
      if (verdict) (verdict === 'wanted' ? wanted : declined).add(want);
      if (verdict === 'wanted' && want === 'cancel' && OUTRIGHT.test(words)) cancelsOutright = true;
    }
  // Somebody who cannot come and asks for another time wants to keep their booking.
  if (wanted.has('cancel') && !cancelsOutright && (wanted.has('book') || has(text, ANOTHER_TIME)))
    wanted.add('move');
  if (wanted.has('move') && !cancelsOutright) wanted.delete('cancel');
  // In "avisame si alguien cancela" it is somebody else who cancels.
  if (wanted.has('waitlist') && !has(text, CANCELS_OWN)) wanted.delete('cancel');
  if (wanted.has('move') || wanted.has('cancel')) wanted.delete('list');
  if (wanted.has('list')) wanted.delete('confirm');
  // The word for a booking asks for a new one only if nothing else is to be done with it.
  const aboutOne = ABOUT_ONE.some((want) => wanted.has(want)) || has(text, CONFIRMS_ONE);
  const asksAgain = /[,.] .*(?:quiero|want)/.test(text);
  if ((aboutOne && !has(text, BOOKS_TOO)) || (declined.has('book') && !asksAgain)) wanted.delete('book');
  return {
    wants: WANTS.filter((want) => wanted.has(want)),
    declines: WANTS.filter((want) => declined.has(want) && !wanted.has(want)),
    cannotCome: wanted.has('cancel') && !cancelsOutright,
  };
}

/**
 * What a message that names a service or a resource wants, if it seemed to want nothing. The name stands for a
 * booking: one to be changed in "move my cleaning", and a new one in "quiero una limpieza".
 */
export function wantsOfNamed({ text, rest }: Sentence): Want[] {
  const asBooking = rest.replace(/N+(?: (?:de )?N+)*/g, /\bmy\b/.test(text) ? 'appointment' : 'turno');
  const wants = readWants(asBooking).wants.filter((want) => ABOUT_ONE.includes(want));
  const desires = has(text, DESIRE) && !/\b(?:cuanto|precio|much|price|cost)\b/.test(text);
  return wants.length === 0 && desires ? ['book'] : wants;
}
