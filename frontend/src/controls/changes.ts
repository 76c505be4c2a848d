/** The fields that differ from when a form opened. Sending only these leaves another tab's edit alone. */
export function changesIn<Fields extends object>(now: Fields, before: Partial<Fields>): Partial<Fields> {
  const changed = Object.entries(now).filter(([name, value]) => value !== before[name as keyof Fields]);
  return Object.fromEntries(changed) as Partial<Fields>;
}
