export type Consequence = 'buy or pay' | 'delete' | 'publish' | 'send';

/** `spaced` must stand as whole words. `unspaced` is for scripts that put no spaces between words. */
function anyOf(spaced: string[], unspaced: string): RegExp {
  return new RegExp(`(?<![\\p{L}\\p{M}])(${spaced.join('|')})(?![\\p{L}\\p{M}])|${unspaced}`, 'iu');
}

/** The words on controls that do these things, a line to a family of languages. */
export const CONSEQUENCES: Record<Consequence, RegExp> = {
  'buy or pay': anyOf(
    [
      'buy|pay|purchase|check ?out|(place|confirm|complete|submit)( \\p{L}+)? (order|payment|booking|bid)|order now|pre-?order',
      'donate|subscribe|upgrade|book now|transfer|withdraw',
      'kaufen|(be)?zahlen|bestellen|(zahlungs|kosten)pflichtig|buchen|spenden|überweisen|kopen|koop|betalen|betaal|afrekenen',
      'köp|betala?|kjøp|køb|beställ|osta|maksa',
      'acheter|achetez|payer|payez|commander|(valider|passer|confirmer) (la|ma) commande|comprar|pagar|pague',
      '(realizar|confirmar|finalizar)( el| o| a| la)? (pedido|compra|pago|pagamento)|acquista|compra|paga|pagare|ordina ora|cumpără|plătește',
      'kup|kupuję|zapłać|zamawiam|koupit|zaplatit|objednat|купить|оплатить|заказать|оформить заказ|купити|сплатити|оплатити',
      'satın al|öde|ödeme yap|beli|bayar|mua|thanh toán|αγορά|πληρωμή|vásárlás|fizetés|شراء|اشتر|ادفع|دفع|קנה|שלם|खरीदें|भुगतान',
    ],
    '购买|購買|支付|付款|下单|提交订单|结算|結帳|購入|支払|注文(を確定|する)|決済|구매|결제|주문하기|ซื้อ|ชำระ',
  ),
  delete: anyOf(
    [
      'delete|remove|erase|destroy|trash|wipe|purge|revoke|deactivate|terminate|(close|cancel)( \\p{L}+)? (account|subscription|order)',
      'löschen|entfernen|kündigen|verwijder(en)?|radera|ta bort|slett?|poista',
      'supprimer|supprimez|effacer|résilier|eliminar|borrar|suprimir|excluir|apagar|remover|elimina|eliminare|rimuovi|șterge',
      'usuń|smazat|odstranit|удалить|стереть|видалити',
      'sil|hapus|xóa|xoá|διαγραφή|törlés|حذف|احذف|מחק|מחיקה|हटाएं|हटाएँ|मिटाएं',
    ],
    '删除|刪除|移除|注销账|削除|消去|退会|삭제|탈퇴|ลบ',
  ),
  publish: anyOf(
    [
      'publish|post|tweet|repost|deploy|merge|go live|make public',
      'veröffentlichen|posten|publiceren|publicera|publiser|udgiv|julkaise',
      'publier|publiez|publicar|pubblica|publică|opublikuj|zveřejnit|опубликовать|опублікувати',
      'yayınla|yayımla|terbitkan|đăng bài|δημοσίευση|közzététel|نشر|انشر|פרסם|प्रकाशित',
    ],
    '发布|發佈|發布|发表|投稿|公開する|게시|발행|เผยแพร่',
  ),
  send: anyOf(
    [
      'send|resend|invite',
      '(ab|ver)?senden|abschicken|verzend(en)?|verstuur|versturen|skicka|lähetä',
      'envoyer|envoyez|enviar|envía|invia|inviare|trimite|wyślij|odeslat|отправить|надіслати|відправити',
      'gönder|kirim|gửi|αποστολή|küldés|إرسال|أرسل|שלח|भेजें',
    ],
    '发送|發送|傳送|送信|보내기|전송|ส่ง',
  ),
};

/** Steps through a form that commit the user to nothing. */
export const HARMLESS = anyOf(
  [
    'search|find|filter|sort|preview|next|back|previous|log ?in|sign ?in|add to (cart|basket|bag)',
    'suchen|filtern|zurück|anmelden|in den warenkorb|zoeken|sök',
    'rechercher|suivant|retour|connexion|buscar|pesquisar|siguiente|cerca|szukaj|найти|поиск|назад|войти',
  ],
  '搜索|搜尋|検索|검색|下一步|次へ|登录|ログイン|로그인',
);

/** Ways out of a question. */
export const DECLINING = anyOf(
  [
    'cancel|close|no|not now|keep|back|dismiss|abbrechen|schließen|nein|annuleren|avbryt',
    'annuler|fermer|non|cancelar|cerrar|fechar|não|annulla|chiudi|anuluj|отмена|закрыть|нет|iptal',
  ],
  '取消|关闭|キャンセル|閉じる|취소|닫기|×|✕',
);
