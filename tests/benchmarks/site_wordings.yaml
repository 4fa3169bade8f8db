# Other wordings of login rules, model-written and model-labelled, for the demo shop's accounts.
# Each label lists the tests that the rule needs ("+" marks a test that must
# end signed in where it could go either way). "none" means that no test here can judge the rule.
development:
  Valid credentials take the user to the dashboard.: right_password+
  alice gets in when she types her password.: right_password+
  Logging in with a bad password fails.: wrong_password
  'A mistyped password shows "Wrong username or password".': wrong_password
  Somebody who has no account is turned away.: unknown_user
  Both fields are required.: empty_username empty_password
  Submitting the form with nothing in it shows an error.: empty_form
  You cannot log in without a password.: empty_password
  Disabled accounts must not be able to log in, even with the correct password.: barred_account
  The password typed in capitals is not accepted.: password_case
  Usernames are not case-sensitive.: username_case+
  Anonymous visitors are redirected from /account to the login page.: private_page
  Logging out ends the session.: sign_out
  Password characters appear as dots.: password_masked
  Wrong passwords and unknown users get the same message.: same_error
  Five wrong passwords in a row lock the account.: lock_out
  Pressing Enter submits the form.: press_enter
  A wrong username or password is rejected.: wrong_password unknown_user
  One user's password does not work for another user.: swapped_password
  The user stays logged in after refreshing the page.: reload
  正确的用户名和密码可以登录。: right_password+
  密码错误时不能登录，并显示错误提示。: wrong_password
  被锁定的用户无法登录。: barred_account
  退出登录后不能再访问账户页面。: sign_out
  用户名不能为空。: empty_username
  未登录时访问账户页面会跳转到登录页。: private_page
  The shopping cart survives signing in.: none
  Sessions end after 30 minutes.: none
  Failed sign-ins are reported to the security team.: none
  The page has a link to the privacy policy.: none
  Users under 18 cannot sign in.: none
  Passwords must contain a digit.: none
  A wrong password makes the form shake.: none
  登录后显示最近的订单。: none
  A registered shopper who supplies the matching password reaches the account page.: right_password+
  Correct login details are accepted.: right_password+
  Nobody gets in with an incorrect password.: wrong_password
  If the password is not the right one, the visitor stays on the login page.: wrong_password
  A failed login displays an error.: wrong_password
  Made-up usernames are denied.: unknown_user
  Sign-in is rejected when the password box is left blank.: empty_password
  A blank username must not be accepted.: empty_username
  bob must be refused although his password is correct.: barred_account
  Suspended customers are denied access.: barred_account
  Changing the capitalisation of the password makes the login fail.: password_case
  Typing only the first part of the password is not enough.: partial_password
  The form is not fooled by SQL such as ' OR 1=1.: sql_injection
  Only signed-in users can see the account page.: private_page
  Once a user has logged off, the private area asks for a login again.: sign_out
  Someone looking at the screen cannot read the password.: password_masked
  Credentials are never sent in the query string.: password_in_url
  An attacker cannot tell from the error which accounts exist.: same_error
  After a failed attempt the username is still in its field.: username_kept
  Markup typed as a username is escaped.: html_injection
  不存在的用户不能登录。: unknown_user
  密码为空时应拒绝登录。: empty_password
  密码区分大小写。: password_case
  输入密码时不能明文显示。: password_masked
  The login page loads quickly.: none
  Signing in from a new country needs approval.: none
  A user can be signed in on only one computer.: none
  The last sign-in date is shown on the account page.: none
  Customers with unpaid bills cannot sign in.: none
  The form can be used with a keyboard alone.: none
  A wrong password is refused and the owner of the account gets a text.: none
  管理员可以删除用户。: none
  A customer who supplies the credentials she registered with should end up inside her account.: right_password+
  'Happy path: alice, valid creds, logged in.': right_password+
  If I fat-finger my password, I expect the page to tell me something went wrong instead of letting me through.: wrong_password
  Bad pw = no entry: wrong_password
  Someone we have no record of must be turned away, whatever they put in the password box.: unknown_user
  Verify that submitting with the username filled in but the password left untouched is rejected with an error.: empty_password
  ? Support has frozen Bob's account, so until they lift that he shouldn't be able to get in, even though he still knows his password.
  : barred_account
  Pasting the dashboard link into a fresh browser, without ever having logged on, must not show you the dashboard.: private_page
  People use this on shared library computers, so once they hit Log out the members' area has to be off limits again.: sign_out
  Anyone looking over your shoulder should see only dots as you type your password.: password_masked
  'We don''t care about capitals in the login name: ALICE gets in just like alice does.': username_case+
  Five bad guesses in a row and the account is locked.: lock_out
  The failure text shall be identical for an unregistered username and for a registered username with an incorrect password.: same_error
  密码输错了就不能进系统，页面上要给出错误提示。: wrong_password
  已被停用的账号，即使密码没错也不允许登录。: barred_account
  游客直接在地址栏输入个人中心的网址，应当被拦下。: private_page
  用户名前后不小心多敲了空格，也应该能正常登录。: username_spaces+
  Alice gets in with her own password, but not with a made-up one and not with Bob's.: right_password+ wrong_password swapped_password
  'Both fields are mandatory: leave out the username, the password or both and you get an error rather than a session.': empty_username empty_password empty_form
  Neither a nonexistent account nor a suspended one may be granted access.: unknown_user barred_account
  ? The account page is for signed-in customers only; you can't reach it before logging in, and you can't reach it after logging off.
  : private_page sign_out
  Keep the password obscured on screen and out of the address bar.: password_masked password_in_url
  ? Given an incorrect password, when I submit, then login is denied, the password box is wiped and my username is still there.
  : wrong_password password_cleared username_kept
  After entering the correct details I am signed in and see my username on the page, and hitting F5 doesn't kick me out.: right_password+ greeting reload
  ? A username such as ' OR 1=1 -- must not get anyone in, and scripts on the page must not be able to read the session cookie.
  : sql_injection session_cookie
  账号没注册过，或者用户名和密码都没填，一律不让登录并报错。: unknown_user empty_form
  The forgotten-password email should arrive within two minutes, and its link works only once.: none
  Leave the tab idle for a quarter of an hour and you're signed out automatically.: none
  New passwords need at least 12 characters, one of them a digit.: none
  Screen readers must announce a label for the username and password fields.: none
  登录页要支持微信扫码登录。: none
  A wrong password is refused and the attempt is written to the audit trail with the caller's IP.: none
  Locked users can't sign in, and we text them to explain why.: none
  Password is hidden by default, with a little eye icon to reveal it.: none
  Logging out closes off the account page here and also ends the customer's sessions on all their other devices.: none
  账号密码正确即可登录，且整个过程耗时不得超过两秒。: none
# Written without sight of the agent's patterns, and scored only on the finished agent.
held_out:
  A customer who types in the username and password they registered with ends up logged in.: right_password+
  Bad pw = no entry, show an error.: wrong_password
  If someone tries a username we have no record of, turn them away with a message.: unknown_user
  Clicking Log in without having filled in anything at all should just bring up a validation error.: empty_form
  Verify that login cannot be completed when the password box is left blank.: empty_password
  Support locked Bob's account for a reason, so even when he gets his password exactly right he has to stay out.: barred_account
  Pasting the link to the members' area into a fresh browser, without ever logging in, must not get you the page.: private_page
  Once I've logged off, my account page should be off limits to me until I authenticate again.: sign_out
  ? As a customer on a crowded train, I want my password to come up as dots while I type so the person next to me can't read it.
  : password_masked
  'We don''t care about capitals in the login name: ALICE gets in just as alice does.': username_case+
  Five bad guesses in a row at the password and the account gets frozen.: lock_out
  Hitting F5 shouldn't kick a logged-in customer out.: reload
  One customer's password must never unlock a different customer's account.: swapped_password
  密码输错了就不能放行，页面上要给出报错。: wrong_password
  已被冻结的账号，即便密码无误也登不进去。: barred_account
  游客直接在地址栏敲个人中心的网址，应当被拦下来。: private_page
  用没注册过的账号登录，系统应予以拒绝。: unknown_user
  Valid credentials take Alice through, whereas an incorrect password leaves her logged out with an error on screen.: right_password+ wrong_password
  Username and password are both mandatory; omit either one and the form is rejected.: empty_username empty_password
  Neither suspended accounts nor accounts that were never created should be able to get a session.: barred_account unknown_user
  ? 'The dashboard is for authenticated people only: anonymous visitors can''t open it, and nor can someone who has just clicked Log out.'
  : private_page sign_out
  Password must be obscured on entry and must never end up in the address bar.: password_masked password_in_url
  ? Given a mistyped password, when the form is submitted, then access is denied, the password box is wiped and the username is still filled in.
  : wrong_password password_cleared username_kept
  Active customers can log on with their correct details, and the page they land on says hello using their username.: right_password+ greeting
  账号密码都对就能进系统；退出之后，会员页面就打不开了。: right_password+ sign_out
  密码框里的内容要显示成星号，另外用户名没填的话不允许登录。: password_masked empty_username
  The forgotten-password email should arrive within two minutes and its link should work only once.: none
  Idle for 20 min -> session expires.: none
  Staff should be able to use their company Google account in place of a password.: none
  On a small phone, the username and password boxes need to fit without any sideways scrolling.: none
  短信验证码六十秒内不得重复发送。: none
  Reject an incorrect password and record the attempt, with its IP address, in the audit trail.: none
  A locked customer is refused at login and gets a text explaining how to regain access.: none
  The password is hidden by default, with a little eye icon that reveals it.: none
  Logging out closes off the account page in this browser and on every other device the customer was using.: none
  Alice gets in with the right username and password, and the whole thing takes under a second.: none
