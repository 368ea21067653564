/**
 * The design system. Colours, type sizes and utilities are in tokens.css. Any element gets a tooltip from a
 * `data-tip` attribute.
 */
export { DiffView } from './content/diff-view.tsx';
export { FileIcon } from './content/file-icon.tsx';
export { Badge, Dot, Kbd, Progress, Spinner } from './content/indicators.tsx';
export { Logo } from './content/logo.tsx';
export { Markdown } from './content/markdown.tsx';
export { ErrorText } from './content/message.tsx';
export type { DiffLine } from './content/parse-diff.ts';
export { Banner, EmptyState, ErrorState, Loading } from './content/states.tsx';
export { Button, IconButton } from './controls/button.tsx';
export { CopyButton, CopyLine, copyText } from './controls/copy-button.tsx';
export { Field, Input, type Option, Select, Textarea } from './controls/fields.tsx';
export { FindBar } from './controls/find-bar.tsx';
export { linesOf, pairsOf, variablesOf } from './controls/lines.ts';
export { SchemaControl } from './controls/schema-control.tsx';
export { fromText, kindOf, toText } from './controls/schema-text.ts';
export { SearchInput } from './controls/search-input.tsx';
export { Checkbox, SegmentedControl, Switch } from './controls/toggles.tsx';
export { desktop } from './desktop.ts';
export {
  capitalize,
  describeValue,
  formatBytes,
  formatCount,
  formatDateTime,
  formatDuration,
  formatRelativeTime,
} from './format.ts';
export { formatKeys, isMac } from './keys.ts';
export { SectionHeader, Toolbar, ToolbarSeparator, ToolbarTitle } from './layout/bars.tsx';
export { Boundary } from './layout/boundary.tsx';
export { ListRow, ROW_HEIGHT } from './layout/list-row.tsx';
export { ScrollRegion } from './layout/scroll-region.tsx';
export { SettingsRow, SettingsSection } from './layout/settings.tsx';
export { SettingsForm } from './layout/settings-form.tsx';
export { VirtualList, type VirtualListHandle } from './layout/virtual-list.tsx';
export { Dialog, Popover } from './overlays/dialog.tsx';
export { FormDialog } from './overlays/form-dialog.tsx';
export { ContextMenu, Menu, type MenuEntry, showMenu } from './overlays/menu.tsx';
export { askInDialog, choose, confirm, type PickItem, prompt, quickPick } from './overlays/questions.ts';
export { toast, tryTo } from './overlays/toast.ts';
export { saveFile } from './save-file.ts';
export { applyTheme, currentTheme, loadMonoFont, type Theme, tokenColor, useTheme, watchTheme } from './theme.ts';
export { type Icon, TONE_TEXT, type Tone } from './types.ts';
