export { compare } from "./compare";
export { COMPARE_FORMATS } from "./formats";
