rules:
  - A customer with the right password can sign in.
  - A wrong password is refused with an error message.
  - An unknown username is refused.
  - An empty password is refused.
  - A locked customer cannot sign in.
  - Passwords are case-sensitive.
  - SQL injection does not get anyone in.
  - The account page cannot be opened without signing in.
  - After signing out, the account page is closed again.
  - The password is hidden while it is typed.
  - The password never appears in the URL.
  - The error message does not reveal whether a username exists.
accounts:
  - username: alice
    password_env: SHOP_ALICE_PASSWORD
    note: an ordinary customer
  - username: bob
    password_env: SHOP_BOB_PASSWORD
    note: locked
