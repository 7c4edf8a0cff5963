// How far apart two `#rrggbb` colours look, with and without colour blindness.
import { clamp, sum } from '../../../shared/base/numbers.ts';

/** Machado, Oliveira and Fernandes (2009), at full severity. They apply to linear sRGB. */
// prettier-ignore
const SEEN_AS = {
  typical: [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
  protanopia: [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
  deuteranopia: [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.01182, 0.04294, 0.968881]],
  tritanopia: [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.3039]],
};
type Vision = keyof typeof SEEN_AS;
export const visions = Object.keys(SEEN_AS) as Vision[];

/** The two steps from linear sRGB to Ottosson's Oklab, in which distance follows perceived difference. */
const TO_CONES = [
  [0.4122214708, 0.5363325363, 0.0514459929],
  [0.2119034982, 0.6806995451, 0.1073969566],
  [0.0883024619, 0.2817188376, 0.6299787005],
];
const TO_OKLAB = [
  [0.2104542553, 0.793617785, -0.0040720468],
  [1.9779984951, -2.428592205, 0.4505937099],
  [0.0259040371, 0.7827717662, -0.808675766],
];
const TO_LUMINANCE = [0.2126, 0.7152, 0.0722];

const dot = (row: number[], color: number[]) => sum(row.map((weight, channel) => weight * color[channel]));
const transform = (matrix: number[][], color: number[]) => matrix.map((row) => dot(row, color));

function linear(hex: string) {
  return [1, 3, 5]
    .map((at) => parseInt(hex.slice(at, at + 2), 16) / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
}

function oklab(hex: string, vision: Vision) {
  const seen = transform(SEEN_AS[vision], linear(hex)).map((value) => clamp(value, 0, 1));
  return transform(TO_OKLAB, transform(TO_CONES, seen).map(Math.cbrt));
}

export function distance(one: string, other: string, vision: Vision) {
  const [from, to] = [oklab(one, vision), oklab(other, vision)];
  return Math.hypot(...from.map((value, axis) => value - to[axis]));
}

/** WCAG's ratio, from 1 to 21. */
export function contrast(one: string, other: string) {
  const [a, b] = [one, other].map((hex) => dot(TO_LUMINANCE, linear(hex)) + 0.05);
  return Math.max(a / b, b / a);
}
