import { oneOf, phrase, type Sentence } from '../sentence.js';
import { isKnown } from '../spelling.js';

const SPAN = oneOf`dias?|semanas?|mes(?:es)?|anos?|horas?|hs|min|days?|weeks?|months?|years?|hours?`;
const FEW = oneOf`\d+|una?|un par de|unos|unas|varios|varias|an?|one|a few|a couple(?: of)?|few|several`;
const SYMPTOM = oneOf`duelen?|dolor|molestan?|molestias?|sangran?|hinchad[oa]|inflamad[oa]|fiebre|sensibilidad`;
const SINCE = oneOf`desde (?:el wd\d|esta (?:manana|tarde)|hoy|temprano)`;

/** What makes the number before it a count or a measure. */
export const UNIT = oneOf`
  anos?|anitos?|mes(?:es)?|dias|semanas?|min|segundos|personas?|veces|vez|pesos?|euros?|dolares|lucas|mil|usd|eur|mxn|ars
  turnos|citas|cuotas|sesiones|unidades|kg|kilos?|km|cm|mg|ml|grados|cuadras|hij[oa]s|nin[oa]s|chic[oa]s|muelas|dientes
  years?|yrs?|months?|days|weeks?|people|persons?|kids|children|adults|dollars?|bucks|pounds|quid|percent|pavos|mangos|varos|de fiebre
  appointments|slots|sessions|teeth|miles|of us|things|questions|%|\$`;

/** Words of time that name no time to come: greetings, the past, and figures of speech. */
const NO_TIME = phrase`
  buen[oa]?s? (?:dias?|tarde|noche)|(?:linda|bonita|feliz|excelente) (?:tarde|noche|semana)|(?:buen|lindo|feliz|bonito) (?:finde|fin de semana|wd\d)
  (?:good|gd) (?:morning|afternoon|evening|night|day)(?= [,.]|$| (?:i|im|id|can|could|do|is|my|we)\b)|^good (?:morning|afternoon|evening)|^(?:morning|afternoon|evening)(?= [,.] (?!if|would|please|is)[a-z]+ [a-z]| (?:i|can|could|do|all|guys|there|everyone|team|folks|doctor|mate)\b)
  have an? \w+ (?:day|finde|week|evening|afternoon|night|morning)|buena semana
  (?<=^|[,.] |gracias |ok |dale |bueno |listo |vale |chau |perfecto )hasta (?:manana|luego|pronto)(?=$| [.,]| gracias)|(?<=(?:gracias|chau|perfecto|listo) (?:, )?)hasta el wd\d(?=$| \.)
  (?:ayer|anteayer|antier|anoche|yesterday)(?: (?:(?:a|por|en|de) la )?(?:manana|tarde|noche|morning|afternoon|evening))?(?: (?:a las|at) [\d:.]+)?
  (?:wd\d|semana|mes|ano|finde) pasad[oa](?! manana)|pasado wd\d|(?<!the )last (?:wd\d|week|month|year|night|finde|time)
  (?:desde )?hace (?:como |mas de |casi )?${FEW} ${SPAN}|${FEW} ${SPAN} ago|since (?:this |last )?(?:wd\d|morning|mo\d+)
  (?:the )?(?:last|past) ${FEW} ${SPAN}|toda la noche|all night|24 / 7|24 (?:hs|horas|hours)|hoy en dia|(?:all|it) for today|(?:todo|nada mas|no) por hoy|(?:cada|every) \d+ (?:hs|horas|hours)|(?:santo|san) (?:wd7|mo7)|\d+ %|de 10(?=$| [,.]| gracias)|\d\d? [/-] \d\d? [/-] 19\d\d|\d\d? (?:de )?mo\d+ (?:del? )?19\d\d|(?<=(?:doctor|de parte de|senora?|don|dona|habla|recomendo|atendio) )(?:wd7|mo[4-7])|(?:una|cualquiera|ninguna) de las 2|(?:los|es[oa]s|est[oa]s) 2(?! (?:de|y \d|o \d))|las 2(?= (?:cosas|citas|me (?:sirven|van|vienen)))|tarde o temprano|desde (?:el )?wd\d(?= (?:que |me |tengo |estoy )+(?:duele|dolor|con|molesta|sangra))|that (?:night|morning|afternoon|evening)|(?:ok|good|fine|done) for today|(?:vivo|vivimos|live) (?:en|at|on|in) (?:el |la |the )?(?:number |numero )?\d+(?:th)?(?: de mo\d+)?|\d+th (?:piso|floor|grado|grade|street|st|ave|avenue|[b-d]|izquierda|derecha|ano)|(?:av|avenida|calle|plaza|colonia|barrio|la|sobre|esquina) \d+ de mo\d+(?: \d+)?|(?:muela|diente|pieza|tooth) \d\d(?= |$)(?! (?:de|hs|am|pm))
  (?<=${SYMPTOM} ~)${SINCE}|(?<=(?:llevo|lleva|llevamos) (?:asi )?)${SINCE}|${SINCE}(?= (?:(?:que|me|le|tengo|tiene|traigo|siento|noto|ando|estoy|con|un|una|el|la) )*${SYMPTOM}(?![^ ]))
  (?:manana|hoy|wd\d|mas tarde|despues|(?:a|por|en) la tarde) (?:te|le|les) (?:aviso|confirmo|digo|escribo|llamo)|(?:te|le|les) (?:aviso|confirmo|digo|escribo|llamo) (?:manana|mas tarde|despues|(?:a|por|en) la tarde)|(?:te|le|les) (?:aviso|digo|escribo|llamo) el wd\d
  (?:ill|will) (?:let you know|get back to you|call|confirm|tell you) (?:tomorrow|later|tonight|(?:on )?wd\d)|(?<=(?:duele|molesta|hurts) ~)(?:de|a la|por la|en la|at) (?:noche|night)
  1th (?:vez|visita|consulta|time|visit|name)|2th (?:opinion|vez|thoughts?)|(?:un|a|one) 2th(?! (?:de|of))
  (?:naci|nacio|nacimiento|born|dob|birth) ~[\d.]+(?:th)?(?: (?:[/-]|de|of|mo\d+|\d+))*`;

/** Numbers that measure or label something. */
const NO_DATE = phrase`
  \$ \d[\d.,]*|(?<=(?:cuesta|sale|vale|cobran|precio|costs?) (?:de |es )?)\d[\d.,]{2,}
  (?<!(?:las?|at|el|the|wd\d|mo\d+|[/-]) )\d[\d.,]*(?= ${UNIT}(?![^ ]))(?! min (?:past|to|after|para las?)\b)
  (?<=(?:dni|cuil|cuit|nie|curp|afiliad[oa]|socio|piso|linea|colectivo|bondi|bus|ruta|oficina|depto|departamento|puerta|portal|termina en|cumplo|calle|avenida|av|local|consultorio|sala|cancha|mesa|talle|talla|plan|osde|somos|edad|pedido|room|suite|floor|court|table|size|age|aged|order|party of) (?:es |is |number |numero |# )?)\d[\d.,]*(?! (?:hs|am|pm))
  (?<=(?:hij[oa]|nen[ea]|nin[oa]|bebe|chic[oa]|peque|niet[oa]|sobrin[oa]) (?:de|tiene|que tiene) |(?:cumple|cumplir|cumplio|turns|turned|turning) |(?:son|daughter|kid|child|hes|shes|whos) (?:is )?(?:nearly |almost |only |just )?)\d\d?(?! (?:hs|am|pm|a \d))`;

/** A number before the mask of a name. It is a count if the name is in the plural: "dos consultas". */
const BEFORE_A_NAME = phrase`(?<!(?:las?|at|el|the|wd\d|mo\d+) )[2-4](?= N)`;

/** Whether a word looks like the plural of a thing, so that the number before it counts: "2 caries". */
export function counts(word: string): boolean {
  return (
    /^[a-z]{3,}s$/.test(word) &&
    !isKnown(word) &&
    !/^(?:tendr|podr|ten[ge])|(?:ais|eis|works|suits|seems|nomas|quizas)$/.test(word)
  );
}

/** Hides what only looks like a day or a time, and gives the measures among it. */
export function hideNoise(sentence: Sentence): string[] {
  sentence.take(NO_TIME, '_');
  const measures: string[] = [];
  sentence.take(NO_DATE, '_', ([figure]) => measures.push(figure.replace('$ ', '')) > 0);
  sentence.take(
    BEFORE_A_NAME,
    '_',
    ([figure], { end }) => /^ \S+s\b/.test(sentence.after(end)) && measures.push(figure) > 0,
  );
  return measures;
}
