import type { Info } from "../api/types.js";

export const count = (n: number): string => (n === Number.POSITIVE_INFINITY ? "FULL" : n.toLocaleString("en"));

export const counted = (n: number, noun: string): string => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

export function percent(share: number): string {
  if (share > 0 && share < 1e-6) return share.toExponential(0);
  // Two digits would round a filter that is nearly full up to 100%.
  const maximumSignificantDigits = share > 0.99 ? 4 : 2;
  return share.toLocaleString("en", { style: "percent", maximumSignificantDigits });
}

export function estimate({ estimate, intersection }: Info): string {
  if (estimate === Number.POSITIVE_INFINITY) return "FULL";
  return `${intersection ? "at most" : "about"} ${counted(estimate, "key")}`;
}
