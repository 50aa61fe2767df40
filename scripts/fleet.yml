# Scans many machines, repairs them if asked, and sums up which differ. docs/fleets.md has the variables.
#   ansible-playbook -i hosts scripts/fleet.yml [--become -e icd_doctor_fix=true] [--check --diff]
- name: Examine OpenCL
  hosts: all
  gather_facts: false
  vars:
    source: "{{ icd_doctor_source | default(playbook_dir ~ '/../build/icd-doctor') | expanduser | realpath }}"
    repairing: "{{ icd_doctor_fix | default(false) | bool }}"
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
            argv: "{{ [place.path ~ '/icd-doctor', 'fix', '--json'] + (['--write'] if writes else []) + icd_doctor_options | default([]) }}"
          vars:
            writes: "{{ repairing and not ansible_check_mode }}"
          register: doctor
          changed_when: repairing and doctor.rc in [0, 1] and doctor.stdout != '' and (doctor.stdout | from_json).edits | length > 0
          # The dynamic linker also exits with 1, on a host whose glibc is too old.
          failed_when: doctor.rc not in [0, 1] or doctor.stdout == ''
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
        outcome: "{{ (devices | join(', ') or 'no device') ~ ('; ' ~ problems | join(', ') if problems else '') }}"
      vars:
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
