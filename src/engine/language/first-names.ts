import { listOf } from './words.js';

/** Frequent first names, without accents. They tell "soy ana" from "soy alergica" when nothing has a capital. */
export const FIRST_NAMES = new Set(
  listOf(`
  abril adrian adriana agustin agustina aitana aitor alan alba alberto alejandra alejandro alex alfonso alfredo alicia alma alvaro
  amparo ana andrea andres angel angela angeles antonella antonia antonio araceli ariel armando arturo bautista beatriz belen
  benicio benjamin blanca brenda bruno camila camilo candela carla carlos carmen carolina catalina cecilia celeste cesar clara
  claudia claudio cristian cristina damian daniel daniela dario david delfina diana diego dolores domingo eduardo elena elisa
  emilia emiliano emilio emma enrique enzo ernesto esteban esther eugenia eva ezequiel fabian facundo fatima federico felipe
  fernanda fernando florencia francisco franco gabriel gabriela gaston gerardo german gloria gonzalo graciela guadalupe
  guillermo gustavo hector hernan hugo ignacio iker ines irene isabel isabella ivan jaime javier jazmin jesus jimena joaquin jordi
  jorge jose josefina juan juana julia julian julieta julio karina karla laura lautaro leandro leo leonardo leticia liliana lola
  lorena lorenzo lourdes lucas lucia luciana luciano luis luisa lupita luz manuel manuela marcela marcelo marco marcos margarita
  maria mariana mariano marina mario marta martin martina mateo matias mauricio maximiliano mercedes micaela miguel milagros
  miriam monica montserrat nacho natalia nestor nicolas noelia norma nuria olga olivia omar oscar pablo paco paola patricia patricio
  paula paz pedro pepe pilar rafael ramiro ramon raquel raul regina renata ricardo roberto rocio rodrigo romina rosa rosario
  ruben salvador samuel sandra santiago santino sara sebastian sergio silvia simon sofia sol soledad sonia susana teresa thiago
  tomas valentin valentina valeria vanesa veronica vicente victor victoria viviana ximena yolanda
  aaron abigail adam alexander alice amanda amber amelia amy andrew ann anna anne anthony april ashley barbara ben beth betty bill
  bob brandon brian carol caroline catherine charles charlie charlotte chloe chris christine christopher claire dan dave deborah
  donna dylan edward eleanor elizabeth ellie emily eric ethan evelyn frank gary george grace greg hannah harry heather helen henry
  holly ian isaac jack jacob jake james jamie jane janet jason jeff jen jennifer jenny jessica jim joe john jonathan joseph josh joshua
  julie june justin karen kate katie kelly kevin kim kyle lauren liam lily linda lisa liz lucy luke margaret mark mary mason matt matthew
  max megan melissa mia michael michelle mike mohammed molly nancy nathan nick nicole noah oliver owen patrick paul peter priya
  rachel rebecca richard rob robert rose ruby ruth ryan sam samantha sarah scott sean sharon sophia sophie stephanie stephen steve
  steven susan thomas tim tom tony tyler william zoe`),
);
