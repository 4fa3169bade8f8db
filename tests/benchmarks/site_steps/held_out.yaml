# Held-out steps on three apps that we did not write. They are model-written and model-labelled, from
# the apps' pages, and were committed before any was tried. They are for scoring only: never tune to them.
#
# `click`, `type`, `choose` or `tick` is a Playwright selector for the right control (any match is
# right). A step with none of these asks for something that the page does not have.
# `then` is text that the page shows after the step, which proves that the label is right.
Django admin, other pages:
  start: /admin/
  steps:
    - {say: Fill in the username with "admin", type: "#id_username"}
    - {say: Use the password "Walnut-Canal-58", type: "#id_password"}
    - {say: Tick the box to stay signed in}
    - {say: Log in, click: "[type=submit]", then: Site administration}
    - {say: Create a group, click: "a[href$='/group/add/']", then: Available permissions}
    - {say: Name the group "Editors", type: "#id_name"}
    - {say: Filter the available permissions by "flat page", type: "#id_permissions_input"}
    - {say: Grant all the permissions that are listed, click: "#id_permissions_add_all"}
    - {say: Save it and carry on editing, click: "[name=_continue]", then: You may edit it again}
    - {say: See the history of this group, click: a.historylink, then: Change history}
    - {say: Add a flat page, click: "a[href$='/flatpage/add/']", then: Advanced options}
    - {say: Type "/about/" as the page's address, type: "#id_url"}
    - {say: Give it the title "About us", type: "#id_title"}
    - {say: Write "We sell teapots." as the body text, type: "#id_content"}
    - {say: Choose "example.com" as the site, choose: "#id_sites"}
    - {say: Expand the advanced options, click: summary, then: Template name}
    - {say: Let only signed-in users see the page, tick: "#id_registration_required"}
    - {say: Save and go back to the list, click: "[name=_save]", then: Select flat page to change}
    - {say: Export the list as CSV}
    - {say: Show only the pages that require registration, click: "#changelist-filter a[href*='registration_required__exact=1']", then: Clear all filters}
    - {say: Go to the list of redirects, click: "a[href$='/redirects/redirect/']", then: Select redirect to change}
    - {say: Add a redirect, click: "a[href$='/redirect/add/']", then: Redirect from}
    - {say: Pick the site "example.com", tick: "#id_site_0"}
    - {say: Enter "/company/" as the old path, type: "#id_old_path"}
    - {say: Redirect it to "/about/", type: "#id_new_path"}
    - {say: Click "Save and add another", click: "[name=_addanother]", then: You may add another redirect}
    - {say: Open the form for changing my password, click: "a[href$='/password_change/']", then: Old password}
    - {say: Type "Walnut-Canal-58" as the current password, type: "#id_old_password"}
    - {say: Type "Harbour-Lantern-74" as the new password, type: "#id_new_password1"}
    - {say: Repeat the new password "Harbour-Lantern-74", type: "#id_new_password2"}
    - {say: Submit the password change, click: "#content [type=submit]", then: Your password was changed}
doccano:  # Built on Vuetify. Its side menu is open only in a window at least 1264 pixels wide.
  start: /auth
  steps:
    - {say: Enter the username "admin", type: "[name=username]"}
    - {say: Type "Walnut-Canal-58" as the password, type: "[name=password]"}
    - {say: Sign in, click: "main button:has-text('Login')", then: Rows per Page}
    - {say: Start a new project, click: "main button:has-text('Create')", then: Create a project}
    - {say: Make it a sequence labeling project, click: ".v-item-group .v-card:has-text('Sequence Labeling')", then: Allow overlapping}
    - {say: Call the project "Place names", type: ".v-input:has-text('Project name') input"}
    - {say: Type "Cities in news stories" as the description, type: ".v-input:has-text('Description') input"}
    - {say: Set the deadline to "2030-05-01"}
    - {say: Shuffle the order of the documents, tick: ".v-input--checkbox:has-text('Randomize') .v-input--selection-controls__input, label:has-text('Randomize')"}
    - {say: Create the project, click: "main button:has-text('Create')", then: Welcome to Doccano}
    - {say: Go to the labels, click: "nav .v-list-item:has-text('Labels')", then: Shortkey}
    - {say: Open the actions menu, click: "button:has-text('Actions')", then: Import Labels}
    - {say: Click "Create Label", click: "[role=menuitem]:has-text('Create Label')", then: Label name}
    - {say: Name the label "City", type: ".v-input:has-text('Label name') input"}
    - {say: Choose "c" as its keyboard shortcut, choose: ".v-select:has-text('Key') .v-input__slot"}
    - {say: Save the label and return to the list, click: "button:has(:text-is('Save'))", then: Shortkey}
    - {say: See who is on the project, click: "nav .v-list-item:has-text('Members')", then: Role}
    - {say: Add a member, click: "main button:has-text('Add')", then: Add Member}
    - {say: Choose "ingrid" as the user, choose: ".v-dialog .v-autocomplete .v-input__slot"}
    - {say: Give her the role "Annotator", choose: ".v-dialog .v-select:has-text('Role') .v-input__slot"}
    - {say: Save the new member, click: ".v-dialog button:has-text('Save')", then: 1-2 of 2}
    - {say: Send ingrid a message}
    - {say: Go back to the list of projects, click: "header button:has-text('Projects')", then: Cities in news stories}
    - {say: Search for "Place", type: "main .v-input:has-text('Search') input"}
    - {say: Select the Place names project, tick: "main .v-simple-checkbox"}
    - {say: Delete the selected project, click: "main button:has-text('Delete')", then: Are you sure}
    - {say: Confirm that it should go, click: ".v-dialog button:has-text('Yes')", then: No data available}
    - {say: Open the account menu at the top right, click: "header button.v-btn--icon:not(.v-btn--fab)", then: Sign Out}
    - {say: Log out, click: "[role=menuitem]:has-text('Sign Out')", then: Login}
Trac:
  start: /
  steps:
    - {say: Report a new bug, click: "a[href$='/newticket']", then: Create New Ticket}
    - {say: Type "Basket loses items" as the summary, type: "#field-summary"}
    - {say: Describe the problem as "It empties after a reload.", type: "#field-description"}
    - {say: Choose "critical" as the priority, choose: "#field-priority"}
    - {say: Schedule it for "milestone2", choose: "#field-milestone"}
    - {say: Tag it with "checkout", type: "#field-keywords"}
    - {say: Mark the ticket as confidential}
    - {say: Create the ticket, click: "[name=submit]", then: Modify Ticket}
    - {say: Add the comment "I cannot reproduce this.", type: "#comment"}
    - {say: Unfold the section for modifying the ticket, click: "a:text-is('Modify Ticket'), a[href='#modify']", then: Change Properties}
    - {say: Mark it as resolved, tick: "#action_resolve"}
    - {say: Choose "worksforme" as the resolution, choose: "#action_resolve_resolve_resolution"}
    - {say: Submit the changes, click: "[name=submit]", then: Oldest first}
    - {say: Look at the roadmap, click: "a[href$='/roadmap']", then: Show completed milestones}
    - {say: Add a milestone, click: "input[value='Add new milestone']", then: Create Milestone}
    - {say: Name it "Spring release", type: "#name"}
    - {say: Give it a due date, tick: "#due"}
    - {say: Save the milestone, click: "input[value='Add milestone']", then: Spring release}
    - {say: Go to the administration pages, click: "a[href$='/admin']", then: Basic Settings}
    - {say: Manage the components, click: "a[href$='/admin/ticket/components']", then: Add Component}
    - {say: Type "payments" as the new component's name, type: "#addcomponent [name=name]"}
    - {say: Make "ingrid" its owner, type: "#addcomponent [name=owner]"}
    - {say: Add the component, click: "#addcomponent [name=add]", then: has been added}
    - {say: Tick component2 for removal, tick: "[name=sel][value=component2]"}
    - {say: Remove the selected items, click: "[name=remove]", then: have been removed}
    - {say: Import components from a spreadsheet}
    - {say: Open my preferences, click: "a[href$='/prefs']", then: Full name}
    - {say: Enter "Ingrid Berg" as my name, type: "#userprefs [name=name]"}
    - {say: Save my preferences, click: "#userprefs [type=submit]", then: have been saved}
    - {say: Type "basket" in the search box, type: "#proj-search"}
    - {say: Run the search, click: "#search [type=submit]", then: Basket loses items}
