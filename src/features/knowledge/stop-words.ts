const words = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** Words that say nothing of a subject, without accents. "Te" is not one, since it is also tea. */
export const STOP_WORDS = {
  es: words(`
    el la los las lo un una unos unas al del a ante con de desde en entre hacia hasta para por segun sobre tras
    y e o u ni pero sino que porque pues aunque si no ya muy mas tan tambien
    yo me mi mis tu tus usted ustedes ella ellas ellos le les se su sus nos nosotros nuestro nuestra nuestros nuestras
    este esta estos estas esto ese esa esos esas eso aquel aquella algun alguna alguno algunos algunas
    cual cuales quien quienes como cuando donde adonde cuanto cuanta cuantos cuantas
    es son soy ser era eran fue fueron sea sido estan estoy estar estaba estaban hay ha han he has habia habian haber`),
  en: words(`
    the a an of to in on at by for from with about into as than and or but if so because not no very also too
    i me my you your he him his she her it its we us our they them their this that these those there some any
    what which who whom whose when where why how
    am is are was were be been being do does did have has had will would can could should s t d ll m re ve`),
};

/** Words that questions are built with. They are rare in documents, and so would weigh more than the subject. */
export const ASKING_WORDS = words(`
  tiene tienen tenia tenian tener tenido tuvo hace hacen hacer hizo puede pueden puedo podria debe deben
  llama llaman llamaba tipo manera forma otro otra otros otras mucho mucha muchos muchas durante`);
