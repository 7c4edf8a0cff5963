type ThemeName = 'light' | 'dark';

const STORAGE_KEY = 'zescope.theme';
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
const systemTheme = (): ThemeName => (systemIsDark.matches ? 'dark' : 'light');

/** The system's theme, until the user chooses the other one. */
class Theme {
  name = $state<ThemeName>('light');

  constructor() {
    this.#apply();
    systemIsDark.addEventListener('change', () => this.#apply());
  }

  toggle(): void {
    const other = this.name === 'dark' ? 'light' : 'dark';
    if (other === systemTheme()) localStorage.removeItem(STORAGE_KEY);
    else localStorage.setItem(STORAGE_KEY, other);
    this.#apply();
  }

  #apply(): void {
    const chosen = localStorage.getItem(STORAGE_KEY);
    this.name = chosen === 'light' || chosen === 'dark' ? chosen : systemTheme();
    document.documentElement.dataset.theme = this.name;
  }
}

export const theme = new Theme();
