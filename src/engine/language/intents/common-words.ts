/**
 * Words that frame a request and say little of what it is about, without accents. Five examples cannot teach that,
 * and without it "do you have wifi" would be taken for "do you have parking".
 */
export const COMMON_WORDS = `
  el la los las lo le les un una unos unas al del de en con por para a y o u e que q k x pero si no ni ya se me te nos
  mi mis tu tus su sus yo vos usted ustedes uds este esta esto estos estas ese esa eso es son soy era fue ser sera
  estoy estan estais hay ha he han tengo tiene tienen tienes tenes teneis tener hago hace hacen haces haceis hacer
  puedo puede pueden puedes podes podeis podria podrian quiero queria quisiera gustaria necesito saber decir dan das
  dar cual cuales como muy mas algo algun alguna tambien favor porfa porfavor hola buenas buenos buen gracias disculpa
  perdon oye che ahi aqui aca
  the an of to in on at for with by from and or but if not so as it its this that these those there here i im id ive
  me my we our you your ur r is are am was were be been do does did dont have has had can could would will should may
  want need like know tell get got give let what whats which how any some just about please pls plz hi hello hey
  thanks thank sorry guys`;
