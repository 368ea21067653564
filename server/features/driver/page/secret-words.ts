/** The words by which fields, and the keys of a request, are known to hold a secret. They match `spaceWords` text. */
import { passesLuhn } from '../../../protocol/browser/luhn.ts';

export const SECRET_FIELD = new RegExp(
  [
    'pass ?(word|wd|code|phrase)|\\b(pass|pwd|pw|pin|t?otp|mfa|2 ?fa)\\b|one ?time|two ?factor',
    '(verification|verify|security|auth\\w*|sms|recovery|backup|login|confirmation|digit) code',
    'passwort|kennwort|(bestätigungs|sicherheits|einmal)code|mot de passe|code de (vérification|sécurité)',
    'contraseña|c[oó]digo de (verifica|segur)|senha|wachtwoord|hasło|lösenord|şifre|пароль|код подтверждения',
    '密码|密碼|验证码|驗證碼|パスワード|暗証番号|(認証|確認)コード|비밀번호|인증 ?번호|كلمة (المرور|السر)',
  ].join('|'),
);

export const CARD_FIELD = new RegExp(
  [
    '\\bcc ?(num|number|no|csc|exp)\\b|(credit|debit) ?card|card ?(num|no\\b|code|exp|verif)|\\b(cvv|cvc|csc)2?\\b|mm ?/ ?yy',
    'kartennummer|kreditkarte|prüfnummer|numéro de (la )?carte|cryptogramme|número de (la )?tarjeta|número do cartão',
    'numero (della |di )?carta|kaartnummer|numer karty|номер карты|卡号|卡號|カード番号|セキュリティコード|카드 ?번호',
  ].join('|'),
);

/** A card's digits, in one piece or grouped as cards print them. */
const CARD_NUMBER =
  /(?<!\d\.?)(?:[3-6]\d|2[2-7])\d\d([\s+-]?)(?:\d{4}\1\d{4}\1\d{4}(?:\d{3})?|\d{6}\1\d{4,5})(?!\.?\d)/g;

/** A card number is known wherever it stands, by its form and its check digit. */
export function replaceCards(text: string, mask: string): string {
  return text.replace(CARD_NUMBER, (number) => (passesLuhn(number) ? mask : number));
}

/** `cardNumber`, `card_number` and `Card-Number` all become `card number`. */
export function spaceWords(text: string): string {
  return text
    .replace(/(\p{Ll})([\p{Lu}\d])/gu, '$1 $2')
    .replace(/[-_.[\]]+/g, ' ')
    .toLowerCase();
}
