# Scans many machines, repairs them if asked, and sums up which differ. docs/fleets.md has the variables.
#   ansible-playbook -i hosts scripts/fleet.yml [--become -e icd_doctor_fix=true] [--check --diff]
- name: Examine OpenCL
  hosts: all
  gather_facts: false
  vars:
    source: "{{ icd_doctor_source | default(playbook_dir ~ '/../build/icd-doctor') | expanduser | realpath }}"
    curing: "{{ icd_doctor_fix_all | default(false) | bool }}"
    repairing: "{{ icd_doctor_fix | default(false) | bool or curing }}"
  tasks:
    - name: Install icd-doctor
      ansible.builtin.copy:
        src: "{{ source }}"
        dest: "{{ icd_doctor_path }}"
        mode: "0755"
      diff: false
      when: icd_doctor_path is defined

    # A temporary copy does the work, so that check mode can scan a host where nothing is installed.
    - name: Work from a temporary copy
      check_mode: false
      diff: false
      block:
        - name: Make a place for it
          ansible.builtin.tempfile:
            state: directory
            path: "{{ icd_doctor_scratch | default(omit) }}"
          register: place
          changed_when: false

        - name: Copy it there
          ansible.builtin.copy:
            src: "{{ source }}"
            dest: "{{ place.path }}/icd-doctor"
            mode: "0755"
          changed_when: false

        - name: Scan, and repair if asked
          ansible.builtin.command:
            argv: "{{ [place.path ~ '/icd-doctor', 'fix', '--json'] + switches + icd_doctor_options | default([]) }}"
          vars:
            switches: "{{ (['--write'] if writes else []) + (['--all'] if curing else []) + (['--yes'] if curing and writes else []) }}"
            writes: "{{ repairing and not ansible_check_mode }}"
          register: doctor
          changed_when: >-
            repairing and doctor.rc in [0, 1] and doctor.stdout != ''
            and (doctor.stdout | from_json).edits + (doctor.stdout | from_json).steps | rejectattr('state', 'eq', 'not made') | list != []
          # The dynamic linker also exits with 1, on a host whose glibc is too old.
          failed_when: doctor.rc not in [0, 1] or doctor.stdout == ''

        - name: Hold it to the requirements
          ansible.builtin.command:
            argv: "{{ [place.path ~ '/icd-doctor', 'scan', '--json', '--require', icd_doctor_require] + icd_doctor_options | default([]) }}"
          register: required
          changed_when: false
          failed_when: required.rc not in [0, 1]
          when: icd_doctor_require is defined

        - name: Copy the good node's snapshot there
          ansible.builtin.copy:
            src: "{{ icd_doctor_good | expanduser | realpath }}"
            dest: "{{ place.path }}/good.json"
            mode: "0644"
          changed_when: false
          when: icd_doctor_good is defined

        - name: Compare it with the good node
          ansible.builtin.command:
            argv: "{{ [place.path ~ '/icd-doctor', 'diff', place.path ~ '/good.json', '--json'] + icd_doctor_options | default([]) }}"
          register: compared
          changed_when: false
          failed_when: compared.rc not in [0, 1]
          when: icd_doctor_good is defined
      always:
        - name: Remove the copy
          ansible.builtin.file:
            path: "{{ place.path }}"
            state: absent
          changed_when: false
          when: place.path is defined

    - name: Read the report
      ansible.builtin.set_fact:
        edits: "{{ report.edits }}"
        unmet: "{{ shortfalls }}"
        outcome: "{{ (devices | join(', ') or 'no device') ~ ('; ' ~ problems | join(', ') if problems else '') ~ ('; ' ~ likeness if icd_doctor_good is defined else '') }}"
      vars:
        shortfalls: >-
          {{ (required.stdout | default('{}') | from_json).findings | default([]) | selectattr('code', 'eq', 'requirement-unmet') | map(attribute='message') | list }}
        comparison: "{{ compared.stdout | default('{}') | from_json }}"
        differences: >-
          {{ comparison.lost | default([]) | map(attribute='name') | map('regex_replace', '^', 'lost ') | list
             + comparison.changes | default([]) | rejectattr('kind', 'in', ['option', 'account']) | map(attribute='subject') | unique | list }}
        likeness: "{{ 'unlike the good node in ' ~ differences | join(', ') if differences else 'like the good node' }}"
        report: "{{ doctor.stdout | from_json }}"
        seen: "{{ report.loaders | selectattr('default') | map(attribute='drivers') | flatten }}"
        devices: >-
          {{ report.drivers | selectattr('id', 'in', seen) | map(attribute='platforms') | flatten
             | map(attribute='devices') | flatten | map(attribute='name') | sort }}
        problems: "{{ report.findings | rejectattr('severity', 'eq', 'note') | map(attribute='code') | unique | sort }}"

    - name: Show the diff
      ansible.builtin.debug:
        msg:
          - "{{ item.action }} {{ item.path }}"
          - "-{{ item.before or '' }}"
          - "+{{ item.after or '' }}"
      loop: "{{ edits }}"
      loop_control:
        label: "{{ item.path }}"
      when: ansible_diff_mode

    - name: Sum up which hosts differ
      ansible.builtin.debug:
        msg: "{{ item.1 | map(attribute='inventory_hostname') | sort | join(', ') }}: {{ item.0 }}"
      loop: "{{ ansible_play_hosts | map('extract', hostvars) | groupby('outcome') }}"
      loop_control:
        label: "{{ item.1 | length }} of {{ ansible_play_hosts_all | length }}"
      run_once: true

    - name: Name the hosts that could not be examined
      ansible.builtin.debug:
        msg: "{{ ansible_play_hosts_all | difference(ansible_play_hosts) | sort | join(', ') }}: not examined"
      when: ansible_play_hosts != ansible_play_hosts_all
      run_once: true

    - name: Fail the hosts that do not meet the requirements
      ansible.builtin.fail:
        msg: "{{ unmet | join(' ') }}"
      when: unmet | length > 0
