export type Period = 'day' | 'week' | 'month';

/** YYYY-MM-DD in this machine's time zone. */
export function dayOf(date: Date): string {
  return [date.getFullYear(), date.getMonth() + 1, date.getDate()]
    .map((part) => String(part).padStart(2, '0'))
    .join('-');
}

export function daysBefore(date: Date, days: number): Date {
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() - days);
}

/** The first day of the period that holds `now`. A week starts on Monday. */
export function startOf(period: Period, now: Date): string {
  const daysIn = { day: 0, week: (now.getDay() + 6) % 7, month: now.getDate() - 1 };
  return dayOf(daysBefore(now, daysIn[period]));
}
